package app.holdfast.stream;

import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;
import app.holdfast.stream.core.model.Distributors;
import java.util.function.Supplier;

/**
 * Brings a distributor's broadcasts to the host. Any app can send them, so the host checks the
 * token.
 */
public final class PushReceiver extends BroadcastReceiver {
  private static final String PREFIX = "org.unifiedpush.android.connector.";

  @Override
  public void onReceive(Context context, Intent intent) {
    Distributors.Signal signal = signalOf(intent);
    if (signal != null) {
      PendingResult result = goAsync();
      AndroidPlatform.of(context)
          .host
          .onPush(signal)
          .whenComplete((done, failure) -> result.finish());
    }
  }

  /** Null if the broadcast lacks something that it must have. */
  private static Distributors.Signal signalOf(Intent intent) {
    String token = extra(() -> intent.getStringExtra(UnifiedPush.TOKEN));
    String id = extra(() -> intent.getStringExtra(UnifiedPush.ID));
    if (token == null) {
      return null;
    }
    return switch (String.valueOf(intent.getAction())) {
      case PREFIX + "NEW_ENDPOINT" -> {
        String endpoint = extra(() -> intent.getStringExtra("endpoint"));
        yield endpoint == null ? null : new Distributors.NewEndpoint(token, id, endpoint);
      }
      case PREFIX + "MESSAGE" -> {
        byte[] body = extra(() -> intent.getByteArrayExtra("bytesMessage"));
        yield body == null ? null : new Distributors.Message(token, id, body);
      }
      case PREFIX + "REGISTRATION_FAILED" ->
          new Distributors.Failed(token, extra(() -> intent.getStringExtra("reason")));
      case PREFIX + "UNREGISTERED" -> new Distributors.Unregistered(token);
      default -> null;
    };
  }

  /** An extra of a class that only the sender has throws when it is read. ntfy's reason is one. */
  private static <T> T extra(Supplier<T> read) {
    try {
      return read.get();
    } catch (RuntimeException foreignClass) {
      return null;
    }
  }
}
