package io.docberg.json.chunk;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * What a chunk's neighbours need to know of it. The levels and texts are those of {@link Edges}.
 *
 * @param position where the chunk was found among all chunks
 * @param isPlain whether it is a whole document that repeats no key, and so needs no {@link
 *     Assembly}
 */
public record Outline(
    String parentId,
    int index,
    boolean isLast,
    long position,
    boolean isPlain,
    Edges.Offsets edges,
    int sharedLevels,
    String leftText,
    String rightText)
    implements Serializable {

  /** Orders the chunks of one document, and fails unless they are all there, once, and fit. */
  public static List<Outline> inOrder(List<Outline> unordered) {
    List<Outline> chunks = new ArrayList<>(unordered);
    chunks.sort(Comparator.comparingInt(Outline::index));
    String parentId = chunks.get(0).parentId;
    for (int index = 0; index < chunks.size(); index++) {
      Outline chunk = chunks.get(index);
      if (chunk.index < index) {
        throw Chunk.damaged(parentId, "chunk " + chunk.index + " is repeated");
      }
      if (chunk.index > index) {
        throw Chunk.damaged(parentId, "chunk " + index + " is missing");
      }
      if (index > 0 && !chunks.get(index - 1).rightText.startsWith(chunk.leftText)) {
        throw Chunk.damaged(parentId, "chunk " + index + " does not continue the one before it");
      }
    }
    if (!chunks.get(chunks.size() - 1).isLast) {
      throw Chunk.damaged(parentId, "chunk " + chunks.size() + " is missing");
    }
    return chunks;
  }
}
