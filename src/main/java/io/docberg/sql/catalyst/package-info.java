/** Small helps for calling Catalyst's Scala from Java. May use: spark. */
package io.docberg.sql.catalyst;
