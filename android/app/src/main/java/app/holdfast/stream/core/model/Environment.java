package app.holdfast.stream.core.model;

import java.util.Collections;
import java.util.List;
import okhttp3.OkHttpClient;

/** What all the accounts of a host share. */
public final class Environment {

  public final Loop loop;
  public final Platform platform;
  public final OkHttpClient http;
  public final AttachmentStore attachments;
  public final WakeLock wakeLock;
  public final Hints hints;
  public boolean online = true;
  public boolean foreground;

  /** True in the background with no service and no job, when no connection may be open. */
  public boolean suspended = true;

  /** The tags of the conversation on screen: the app's id for it, and the server's. */
  public List<String> visibleTags = Collections.emptyList();

  /** When a server last sent anything, in {@link Clock#elapsed} time. */
  public long lastContact;

  public Environment(Loop loop, Platform platform, OkHttpClient http, AttachmentStore attachments) {
    this.loop = loop;
    this.platform = platform;
    this.attachments = attachments;
    wakeLock = new WakeLock(platform, loop.clock);
    hints = new Hints(this);
    this.http = http;
  }

  /** Says that {@code getState} would answer differently now. */
  public void changed() {
    hints.send("stateChanged", null);
  }

  public boolean isOnScreen(Target target) {
    return foreground && visibleTags.contains(target.tag());
  }

  /** Takes away the result or the receipt of the conversation on screen. */
  public void withdrawVisible() {
    if (foreground) {
      visibleTags.forEach(platform::withdraw);
    }
  }

  public void contact() {
    lastContact = loop.clock.elapsed();
  }
}
