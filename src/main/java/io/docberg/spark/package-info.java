/** Sessions and stages. May use: error. */
package io.docberg.spark;
