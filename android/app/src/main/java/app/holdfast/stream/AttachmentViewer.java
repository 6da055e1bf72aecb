package app.holdfast.stream;

import android.content.ContentResolver;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import app.holdfast.stream.core.model.AttachmentStore;
import app.holdfast.stream.core.model.Disk;
import java.io.File;
import java.io.IOException;
import okio.Okio;
import okio.Source;

/** Shows an attachment in another app, which may read one copy of it and nothing else. */
final class AttachmentViewer {
  /** A folder of the cache, and its name in {@code file_paths.xml}. */
  private static final String FOLDER = "opened";

  /** At up to four bytes each, these fit in a file's name. */
  private static final int NAME_CHARS = 60;

  private AttachmentViewer() {}

  static void open(Context context, File file, String name, String type) throws IOException {
    File folder = new File(context.getCacheDir(), FOLDER);
    for (File earlier : Disk.list(folder)) {
      Disk.list(earlier).forEach(File::delete);
      earlier.delete();
    }
    // The id is in the path, so that a grant for one file never covers a later one of that name.
    File copy = new File(new File(folder, file.getName()), safeName(name));
    try (Source source = Okio.source(file)) {
      AttachmentStore.save(source, copy, () -> {});
    }
    Uri uri =
        new Uri.Builder()
            .scheme(ContentResolver.SCHEME_CONTENT)
            .authority(context.getPackageName() + ".fileprovider")
            .appendPath(FOLDER)
            .appendPath(file.getName())
            .appendPath(copy.getName())
            .build();
    Intent view =
        new Intent(Intent.ACTION_VIEW)
            .setDataAndTypeAndNormalize(uri, type.isEmpty() ? "*/*" : type)
            .addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
    context.startActivity(Intent.createChooser(view, null).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
  }

  /** Keeps the end of a long name, where its extension is. */
  private static String safeName(String name) {
    String end = name.substring(Math.max(name.length() - NAME_CHARS, 0));
    return end.replaceAll("[^\\p{L}\\p{N} ._-]", "_").replaceFirst("^\\.*$", "file");
  }
}
