/** The one committer, through which every write of every command goes. May use: nothing. */
package io.docberg.table.commit;
