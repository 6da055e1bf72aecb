package app.holdfast.stream;

import android.app.PendingIntent;
import android.content.Context;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.os.Build;
import app.holdfast.stream.core.model.Distributors;
import java.util.List;
import java.util.stream.Collectors;

/** The broadcasts that go to a distributor, as specification AND_3 has them. */
final class UnifiedPush implements Distributors {
  static final String TOKEN = "token";
  static final String ID = "id";
  private static final String PREFIX = "org.unifiedpush.android.distributor.";

  /** The specification allows 100 bytes, and a character takes up to three. */
  private static final int LABEL_CHARS = 33;

  private final Context context;

  UnifiedPush(Context context) {
    this.context = context;
  }

  @Override
  public List<Distributor> installed() {
    PackageManager packages = context.getPackageManager();
    return packages.queryBroadcastReceivers(new Intent(PREFIX + "REGISTER"), 0).stream()
        .map(found -> found.activityInfo)
        .filter(receiver -> receiver.exported)
        .map(
            receiver ->
                new Distributor(
                    receiver.packageName, receiver.applicationInfo.loadLabel(packages).toString()))
        .distinct()
        .collect(Collectors.toList());
  }

  @Override
  public void register(String distributor, String token, String vapid, String label) {
    sendIdentified(
        intent(distributor, "REGISTER", token)
            .putExtra("vapid", vapid)
            .putExtra("message", label.substring(0, Math.min(label.length(), LABEL_CHARS)))
            // A distributor of the earlier specification learns the sender only from this.
            .putExtra("application", context.getPackageName()));
  }

  @Override
  public void unregister(String distributor, String token) {
    sendIdentified(intent(distributor, "UNREGISTER", token));
  }

  @Override
  public void acknowledge(String distributor, String token, String id) {
    context.sendBroadcast(intent(distributor, "MESSAGE_ACK", token).putExtra(ID, id));
  }

  private void sendIdentified(Intent intent) {
    if (Build.VERSION.SDK_INT >= Build.VERSION_CODES.UPSIDE_DOWN_CAKE) {
      ApiCompat.sendWithIdentity(context, intent);
      return;
    }
    // The distributor reads who made this intent, and never sends it.
    Intent dummy = new Intent("org.unifiedpush.dummy_app").setPackage("org.unifiedpush.dummy_app");
    context.sendBroadcast(
        intent.putExtra(
            "pi", PendingIntent.getBroadcast(context, 0, dummy, PendingIntent.FLAG_IMMUTABLE)));
  }

  private static Intent intent(String distributor, String action, String token) {
    return new Intent(PREFIX + action).setPackage(distributor).putExtra(TOKEN, token);
  }
}
