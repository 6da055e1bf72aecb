package app.holdfast.stream;

import android.content.ContentResolver;
import android.content.Context;
import android.content.Intent;
import android.database.Cursor;
import android.net.Uri;
import android.os.Parcelable;
import android.provider.OpenableColumns;
import app.holdfast.stream.core.Host;
import app.holdfast.stream.core.model.SharedFile;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads what another app hands over through the share sheet. */
final class SharedIntents {
  private SharedIntents() {}

  /** Passes a share on to the host. Completes once its files are copied. */
  @SuppressWarnings("deprecation")
  static CompletableFuture<Void> receive(Context context, Intent intent, Host host) {
    boolean several = Intent.ACTION_SEND_MULTIPLE.equals(intent.getAction());
    boolean replayed = (intent.getFlags() & Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY) != 0;
    if (replayed || !(several || Intent.ACTION_SEND.equals(intent.getAction()))) {
      return CompletableFuture.completedFuture(null);
    }
    List<Parcelable> streams =
        several
            ? intent.getParcelableArrayListExtra(Intent.EXTRA_STREAM)
            : Collections.singletonList(intent.getParcelableExtra(Intent.EXTRA_STREAM));
    List<SharedFile> files = new ArrayList<>();
    for (Parcelable stream : streams == null ? Collections.<Parcelable>emptyList() : streams) {
      if (stream instanceof Uri uri) {
        files.add(new ContentFile(context, uri));
      }
    }
    CharSequence text = intent.getCharSequenceExtra(Intent.EXTRA_TEXT);
    return host.onShared(text == null ? null : text.toString(), files);
  }

  private record ContentFile(Context context, Uri uri) implements SharedFile {
    @Override
    public String name() {
      try (Cursor row =
          context
              .getContentResolver()
              .query(uri, new String[] {OpenableColumns.DISPLAY_NAME}, null, null, null)) {
        if (row != null && row.moveToFirst() && !row.isNull(0)) {
          return row.getString(0);
        }
      } catch (RuntimeException othersProvider) {
        // Its address names it well enough.
      }
      return String.valueOf(uri.getLastPathSegment());
    }

    @Override
    public String type() {
      return context.getContentResolver().getType(uri);
    }

    @Override
    public InputStream open() throws IOException {
      // Another app must not get this one to read, and then upload, its own private files.
      boolean foreign =
          ContentResolver.SCHEME_CONTENT.equals(uri.getScheme())
              && !String.valueOf(uri.getAuthority()).contains(context.getPackageName());
      InputStream stream = foreign ? context.getContentResolver().openInputStream(uri) : null;
      if (stream == null) {
        throw new FileNotFoundException();
      }
      return stream;
    }
  }
}
