package app.holdfast.stream;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import app.holdfast.stream.core.model.Disk;
import app.holdfast.stream.core.model.SharedFile;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.Test;
import org.robolectric.Robolectric;

/** Files on their way in and out. */
public class SharingTest extends ShellFixture {
  @Test
  public void letsAnotherAppReadOneCopyOfAnAttachment() throws IOException {
    File stored = new File(application.getNoBackupFilesDir(), "id");
    assertThrows(IOException.class, () -> platform.offer(stored, "gone.pdf", "", false));
    Files.writeString(stored.toPath(), "report");
    platform.offer(stored, "../报告 1.pdf", "application/pdf", false);

    Intent chooser = shadowOf(application).getNextStartedActivity();
    Intent view = chooser.getParcelableExtra(Intent.EXTRA_INTENT, Intent.class);
    assertEquals("/opened/id/.._报告 1.pdf", view.getData().getPath());
    assertEquals(Intent.FLAG_GRANT_READ_URI_PERMISSION, view.getFlags());
    File copy = new File(application.getCacheDir(), view.getData().getPath());
    assertEquals("report", Files.readString(copy.toPath()));

    platform.offer(stored, "..", "", false);
    assertFalse(copy.exists());
  }

  @Test
  public void sharesAFileWithAGrantAndNoTextInTheIntent() throws IOException {
    File stored = new File(application.getNoBackupFilesDir(), "id");
    Files.writeString(stored.toPath(), "long ".repeat(100_000));
    platform.offer(stored, "Chat.md", "text/markdown", true);

    Intent send =
        shadowOf(application)
            .getNextStartedActivity()
            .getParcelableExtra(Intent.EXTRA_INTENT, Intent.class);
    Uri file = send.getParcelableExtra(Intent.EXTRA_STREAM, Uri.class);
    assertEquals(Set.of(Intent.EXTRA_STREAM), send.getExtras().keySet());
    assertEquals(file, send.getClipData().getItemAt(0).getUri());
    assertEquals(Intent.FLAG_GRANT_READ_URI_PERMISSION, send.getFlags());
    assertEquals(500_000, new File(application.getCacheDir(), file.getPath()).length());
  }

  @Test
  public void deletesTheCamerasPhotosButForOneThatMayBeInUse() throws IOException {
    File folder = application.getExternalFilesDir(android.os.Environment.DIRECTORY_PICTURES);
    File old = File.createTempFile("JPEG_", ".jpg", folder);
    File fresh = File.createTempFile("JPEG_", ".jpg", folder);
    assertTrue(old.setLastModified(System.currentTimeMillis() - TimeUnit.HOURS.toMillis(1)));
    CameraPhotos.deleteOld(application);
    assertEquals(List.of(fresh), Disk.list(folder));
  }

  @Test
  public void takesAShareThroughItsOwnActivityAndNeverItsOwnFiles() throws IOException {
    Uri photo = Uri.parse("content://gallery/photo.png");
    shadowOf(application.getContentResolver())
        .registerInputStream(photo, new ByteArrayInputStream(new byte[] {7}));
    ArrayList<Uri> uris =
        new ArrayList<>(
            List.of(
                photo,
                Uri.parse("file:///data/data/app.holdfast/databases/x"),
                Uri.parse("content://0@app.holdfast.fileprovider/x")));
    Intent share =
        new Intent(Intent.ACTION_SEND_MULTIPLE)
            .putExtra(Intent.EXTRA_TEXT, "Look")
            .putParcelableArrayListExtra(Intent.EXTRA_STREAM, uris);
    CompletableFuture<Void> copied = new CompletableFuture<>();
    result = copied;
    ShareActivity activity = Robolectric.buildActivity(ShareActivity.class, share).create().get();
    Robolectric.buildActivity(ShareActivity.class, share).create(new Bundle());
    Intent main = shadowOf(application).getNextStartedActivity();
    assertEquals("app.holdfast.MainActivity", main.getComponent().getClassName());
    assertNotEquals(0, main.getFlags() & Intent.FLAG_ACTIVITY_NEW_TASK);
    assertFalse(activity.isFinishing());
    copied.complete(null);
    assertTrue(activity.isFinishing());
    assertEquals(
        List.of(ShareActivity.class.getName()),
        application
            .getPackageManager()
            .queryIntentActivities(new Intent(Intent.ACTION_SEND).setType("image/png"), 0)
            .stream()
            .map(each -> each.activityInfo.name)
            .toList());

    assertEquals(List.of("onShared"), told);
    assertEquals("Look", arguments.get(0));
    List<SharedFile> files =
        ((List<?>) arguments.get(1)).stream().map(SharedFile.class::cast).toList();
    assertEquals("photo.png", files.get(0).name());
    assertEquals(7, files.get(0).open().read());
    assertThrows(IOException.class, files.get(1)::open);
    assertThrows(IOException.class, files.get(2)::open);
  }
}
