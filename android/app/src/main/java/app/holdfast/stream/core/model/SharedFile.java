package app.holdfast.stream.core.model;

import java.io.IOException;
import java.io.InputStream;

/** A file from the share sheet. Its methods are called on a worker thread and may block. */
public interface SharedFile {
  String name();

  /** The media type, or null when unknown. */
  String type();

  /** Opens the content. The host closes it. */
  InputStream open() throws IOException;
}
