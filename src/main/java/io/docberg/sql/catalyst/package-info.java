/** Small helps for calling Catalyst's Scala from Java. May use: nothing. */
package io.docberg.sql.catalyst;
