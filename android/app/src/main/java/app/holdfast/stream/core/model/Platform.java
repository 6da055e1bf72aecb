package app.holdfast.stream.core.model;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.json.JSONObject;

/** What the host has Android do. All but {@link #offer} are called on the host's own thread. */
public interface Platform {
  /**
   * Starts the foreground service with this notification. A refusal goes to {@code
   * Host.onServiceLost}.
   */
  void startService(ServiceNotification ongoing);

  /** Changes the service's notification. The host has already throttled these calls. */
  void updateService(ServiceNotification ongoing);

  /** Stops the service and removes its notification, even if it has not finished starting. */
  void stopService();

  /** Posts a notification, in place of any that has the same tag. */
  void show(Notice notice);

  /** Removes the notification with this tag, if there is one. */
  void withdraw(String tag);

  /** The notifications that are still showing, whichever process posted them. */
  List<Posted> posted();

  /**
   * Offers a file to the apps that can show it, or with {@code toShare} to the share sheet. It may
   * block, and runs on a worker thread.
   */
  void offer(File file, String name, String type, boolean toShare) throws IOException;

  /**
   * Has {@code Host.onDeliveryJob} called when there is a network, in a new process or after a
   * reboot if need be.
   */
  void scheduleDelivery();

  Sealer sealer();

  Distributors distributors();

  /** Holds the one partial wake lock for this long from now. It is not reference counted. */
  void acquireWakeLock(long millis);

  /** Lets go of the wake lock, if it is still held. */
  void releaseWakeLock();

  /** Sets the one inexact alarm, in {@link Clock#elapsed} time. It calls {@code Host.onAlarm}. */
  void setAlarm(long elapsedMillis);

  /** Cancels the alarm. */
  void cancelAlarm();

  /** Sends one of the plugin's events to JavaScript, without retaining it. */
  void hint(String event, JSONObject data);

  /** Logs a fault that the host survived. The message holds no token and no content. */
  void warn(String message, Throwable cause);
}
