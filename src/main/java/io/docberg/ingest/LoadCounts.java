package io.docberg.ingest;

import io.docberg.json.shape.PathKinds;
import java.util.List;
import java.util.Map;

/** What a load has counted, from which its job makes the receipt. */
public record LoadCounts(
    String loadId,
    long filesLoaded,
    long filesSkipped,
    long records,
    long rejected,
    long superseded,
    double seconds,
    Map<String, Long> misfits,
    long rowsDeleted,
    List<String> filesDamaged,
    List<PathKinds.Drift> drift,
    long filtered) {}
