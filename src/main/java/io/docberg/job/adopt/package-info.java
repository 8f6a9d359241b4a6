/** The command that gives a copied warehouse its own files. May use: table. */
package io.docberg.job.adopt;
