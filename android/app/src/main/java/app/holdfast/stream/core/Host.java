package app.holdfast.stream.core;

import app.holdfast.stream.core.model.Distributors;
import app.holdfast.stream.core.model.SharedFile;
import app.holdfast.stream.core.model.Target;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.json.JSONObject;

/**
 * What Android tells the host. Any thread may call; no method blocks, throws or does I/O on the
 * caller's thread, and calls take effect in the order they are made. A new host takes the app to be
 * in the background and online.
 */
public interface Host {
  /**
   * Runs a method of the plugin's {@code definitions.ts}. A method with no result gives an empty
   * object, and a failure has a message that is fit to reject the call with.
   */
  CompletableFuture<JSONObject> call(String method, JSONObject options);

  /** The app became visible, or stopped being so. */
  void setForeground(boolean foreground);

  /** The default network appeared, changed ({@code true}) or was lost ({@code false}). */
  void onNetworkChanged(boolean online);

  /** Android refused to start the service, or ended it though the host had not asked for that. */
  void onServiceLost();

  /** The service's daily budget ran out. The service stops itself without waiting for the host. */
  void onServiceTimedOut();

  /** The alarm went off. Completes once what was due has run. */
  CompletableFuture<Void> onAlarm();

  /**
   * The user pressed a button that carried this action, perhaps in a process that has since died.
   * {@code typed} is the text for a button that takes one, and otherwise null. Completes once the
   * action is on disk.
   */
  CompletableFuture<Void> onAction(String action, String typed);

  /** The delivery job has started. Completes with whether it must run again. */
  CompletableFuture<Boolean> onDeliveryJob();

  /** Android has ended the delivery job early. */
  void onDeliveryJobStopped();

  /** Takes a distributor's broadcast. Completes once it is dealt with. */
  CompletableFuture<Void> onPush(Distributors.Signal signal);

  /** Keeps a tap on a notification until a page takes it. */
  void onTapped(Target target);

  /** Takes what another app shared. The text may be null. Completes once the files are copied. */
  CompletableFuture<Void> onShared(String text, List<SharedFile> files);
}
