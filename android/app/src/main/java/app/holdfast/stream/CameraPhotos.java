package app.holdfast.stream;

import android.content.Context;
import android.os.Environment;
import app.holdfast.stream.core.model.Disk;
import java.io.File;
import java.util.concurrent.TimeUnit;

/** Clears the folder where Capacitor has the camera app put a photo, which nothing else does. */
final class CameraPhotos {
  /**
   * The page copies a photo as soon as it is taken, but the camera may still be showing a newer
   * one.
   */
  private static final long KEEP_MS = TimeUnit.MINUTES.toMillis(30);

  private CameraPhotos() {}

  /** It reads the disk, so it must not run on the main thread. */
  static void deleteOld(Context context) {
    File folder = context.getExternalFilesDir(Environment.DIRECTORY_PICTURES);
    if (folder != null) {
      long limit = System.currentTimeMillis() - KEEP_MS;
      Disk.list(folder).stream()
          .filter(photo -> photo.lastModified() < limit)
          .forEach(File::delete);
    }
  }
}
