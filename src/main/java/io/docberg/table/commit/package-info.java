/** The one committer, through which every write of every command goes. May use: error. */
package io.docberg.table.commit;
