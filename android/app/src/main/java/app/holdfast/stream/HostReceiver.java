package app.holdfast.stream;

import android.app.PendingIntent;
import android.app.RemoteInput;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import android.os.Bundle;
import okio.ByteString;

/** Brings the alarm and the notifications' buttons to the host. It is not exported. */
public final class HostReceiver extends BroadcastReceiver {
  /** The key of a typed reply. */
  static final String TYPED = "typed";

  private static final String ACTION = "action";
  private static final String TAG = "tag";

  static PendingIntent alarm(Context context) {
    return PendingIntent.getBroadcast(
        context, 0, new Intent(context, HostReceiver.class), PendingIntent.FLAG_IMMUTABLE);
  }

  static PendingIntent button(Context context, String action) {
    return PendingIntent.getBroadcast(
        context, 0, intentFor(context, action), PendingIntent.FLAG_IMMUTABLE);
  }

  /** It is mutable so that the system can add the text, and explicit so that it goes only here. */
  static PendingIntent input(Context context, String action, String tag) {
    Intent intent = intentFor(context, action).putExtra(TAG, tag);
    return PendingIntent.getBroadcast(context, 0, intent, PendingIntent.FLAG_MUTABLE);
  }

  /** Extras do not tell two intents apart, so each action gets a URI of its own. */
  private static Intent intentFor(Context context, String action) {
    Uri identity =
        Uri.fromParts("holdfast-action", ByteString.encodeUtf8(action).sha256().hex(), null);
    return new Intent(context, HostReceiver.class)
        .setData(identity)
        .putExtra(ACTION, action)
        .addFlags(Intent.FLAG_RECEIVER_FOREGROUND);
  }

  @Override
  public void onReceive(Context context, Intent intent) {
    AndroidPlatform platform = AndroidPlatform.of(context);
    String action = intent.getStringExtra(ACTION);
    String typed = null;
    if (intent.hasExtra(TAG)) {
      Bundle inputs = RemoteInput.getResultsFromIntent(intent);
      typed = inputs == null ? "" : inputs.getCharSequence(TYPED, "").toString();
      platform.notifications.closeInput(intent.getStringExtra(TAG));
    }
    // Keeps the process up until the host has it on disk.
    PendingResult result = goAsync();
    (action == null ? platform.host.onAlarm() : platform.host.onAction(action, typed))
        .whenComplete((done, failure) -> result.finish());
  }
}
