package app.holdfast.stream;

import android.content.ClipData;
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

/** Offers an attachment to another app, which may read one copy of it and nothing else. */
final class FileOffers {
  /** A folder of the cache, and its name in {@code file_paths.xml}. */
  private static final String FOLDER = "opened";

  /** At up to four bytes each, these fit in a file's name. */
  private static final int NAME_CHARS = 60;

  private FileOffers() {}

  static void view(Context context, File file, String name, String type) throws IOException {
    offer(
        context,
        new Intent(Intent.ACTION_VIEW)
            .setDataAndTypeAndNormalize(copy(context, file, name), typeOrAny(type)));
  }

  /** A file has no limit, where text in an intent must fit in one Binder transaction. */
  static void share(Context context, File file, String name, String type) throws IOException {
    Uri uri = copy(context, file, name);
    Intent send =
        new Intent(Intent.ACTION_SEND)
            .setTypeAndNormalize(typeOrAny(type))
            .putExtra(Intent.EXTRA_STREAM, uri);
    // A grant covers only the data and the clip.
    send.setClipData(ClipData.newRawUri(null, uri));
    offer(context, send);
  }

  private static void offer(Context context, Intent intent) {
    intent.addFlags(Intent.FLAG_GRANT_READ_URI_PERMISSION);
    context.startActivity(
        Intent.createChooser(intent, null).addFlags(Intent.FLAG_ACTIVITY_NEW_TASK));
  }

  private static Uri copy(Context context, File file, String name) throws IOException {
    File folder = new File(context.getCacheDir(), FOLDER);
    for (File earlier : Disk.list(folder)) {
      Disk.list(earlier).forEach(File::delete);
      earlier.delete();
    }
    // The id is in the path, so that a grant for one file never covers a later one of that name.
    File copy = new File(new File(folder, file.getName()), safeName(name));
    try (Source source = Okio.source(file)) {
      if (!AttachmentStore.save(source, copy, () -> {})) {
        throw new IOException("The file is too large");
      }
    }
    return new Uri.Builder()
        .scheme(ContentResolver.SCHEME_CONTENT)
        .authority(context.getPackageName() + ".fileprovider")
        .appendPath(FOLDER)
        .appendPath(file.getName())
        .appendPath(copy.getName())
        .build();
  }

  private static String typeOrAny(String type) {
    return type.isEmpty() ? "*/*" : type;
  }

  /** Keeps the end of a long name, where its extension is. */
  private static String safeName(String name) {
    String end = name.substring(Math.max(name.length() - NAME_CHARS, 0));
    return end.replaceAll("[^\\p{L}\\p{N} ._-]", "_").replaceFirst("^\\.*$", "file");
  }
}
