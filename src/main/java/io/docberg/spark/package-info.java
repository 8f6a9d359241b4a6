/** Sessions and stages. May use: nothing. */
package io.docberg.spark;
