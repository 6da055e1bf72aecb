package app.holdfast.stream;

import android.app.PendingIntent;
import android.content.Context;
import android.content.Intent;
import android.net.Uri;
import app.holdfast.stream.core.model.Target;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.json.JSONObject;

/** Makes a tap arrive as {@code @capacitor/local-notifications}' own event, on a cold start too. */
final class Taps {
  // These names, misspelling included, are that plugin's. A test checks them against its source.
  static final String ID = "LocalNotificationId";
  static final String USER_ACTION = "LocalNotificationUserAction";
  static final String OBJECT = "LocalNotficationObject";

  /** The plugin cancels the untagged notification with the tapped id, so this one is never used. */
  private static final int UNUSED_ID = Integer.MAX_VALUE;

  private Taps() {}

  /** With a null target it only opens the app. */
  static PendingIntent open(Context context, Target target) {
    Intent intent =
        new Intent(Intent.ACTION_MAIN)
            .setClassName(context, "app.holdfast.MainActivity")
            .addFlags(Intent.FLAG_ACTIVITY_NEW_TASK | Intent.FLAG_ACTIVITY_SINGLE_TOP);
    if (target != null) {
      Map<String, Object> extra = new LinkedHashMap<>();
      extra.put("serverId", target.serverId());
      extra.put("conversationId", target.conversationId());
      extra.put("sessionId", target.sessionId());
      extra.values().removeIf(Objects::isNull);
      String object =
          new JSONObject(Collections.singletonMap("extra", new JSONObject(extra))).toString();
      // Extras do not tell two intents apart.
      intent.setData(Uri.fromParts("holdfast-tap", object, null));
      intent.putExtra(ID, UNUSED_ID).putExtra(USER_ACTION, "tap").putExtra(OBJECT, object);
    }
    return PendingIntent.getActivity(context, 0, intent, PendingIntent.FLAG_IMMUTABLE);
  }
}
