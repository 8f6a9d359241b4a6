package io.docberg.job.command;

import io.docberg.ingest.ReadListener;

/** Where a job tells what is not its result. Called from any thread. */
public interface Reporter extends ReadListener {}
