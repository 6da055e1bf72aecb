package app.holdfast.stream;

import android.app.PendingIntent;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import app.holdfast.stream.core.Host;
import okio.ByteString;

/** Brings the alarm and the notifications' buttons to the host. It is not exported. */
public final class HostReceiver extends BroadcastReceiver {
  private static final String ACTION = "action";

  static PendingIntent alarm(Context context) {
    return PendingIntent.getBroadcast(
        context, 0, new Intent(context, HostReceiver.class), PendingIntent.FLAG_IMMUTABLE);
  }

  /** Extras do not tell two intents apart, so each action gets a URI of its own. */
  static PendingIntent button(Context context, String action) {
    Uri identity =
        Uri.fromParts("holdfast-action", ByteString.encodeUtf8(action).sha256().hex(), null);
    Intent intent =
        new Intent(context, HostReceiver.class)
            .setData(identity)
            .putExtra(ACTION, action)
            .addFlags(Intent.FLAG_RECEIVER_FOREGROUND);
    return PendingIntent.getBroadcast(context, 0, intent, PendingIntent.FLAG_IMMUTABLE);
  }

  @Override
  public void onReceive(Context context, Intent intent) {
    Host host = AndroidPlatform.of(context).host;
    String action = intent.getStringExtra(ACTION);
    // Keeps the process and the CPU up until the host has it on disk.
    PendingResult result = goAsync();
    (action == null ? host.onAlarm() : host.onAction(action))
        .whenComplete((done, failure) -> result.finish());
  }
}
