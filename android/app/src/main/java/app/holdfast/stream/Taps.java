package app.holdfast.stream;

import android.app.PendingIntent;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import app.holdfast.stream.core.Host;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Target;

/** Makes and reads the intents of taps on notifications. */
final class Taps {
  private static final String SCHEME = "holdfast-tap";

  private Taps() {}

  static Intent mainIntent(Context context) {
    return new Intent(Intent.ACTION_MAIN)
        .setClassName(context, "app.holdfast.MainActivity")
        .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_SINGLE_TOP);
  }

  /** The target is in the data, because extras do not tell two intents apart. */
  static PendingIntent open(Context context, Target target) {
    Uri data = Uri.fromParts(SCHEME, Json.of("extra", target.toJson()).toString(), null);
    return PendingIntent.getActivity(
        context, 0, mainIntent(context).setData(data), PendingIntent.FLAG_IMMUTABLE);
  }

  /**
   * Hands a tap to the host, which keeps it even while no page is alive. Recents replays an
   * activity's first intent, and that is no tap.
   */
  static void receive(Intent intent, Host host) {
    boolean replayed = (intent.getFlags() & Intent.FLAG_ACTIVITY_LAUNCHED_FROM_HISTORY) != 0;
    if (!replayed && SCHEME.equals(intent.getScheme())) {
      host.onTapped(
          Target.from(Json.parse(intent.getData().getSchemeSpecificPart()).object("extra")));
    }
  }
}
