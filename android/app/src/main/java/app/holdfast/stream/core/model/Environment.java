package app.holdfast.stream.core.model;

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

  /** True in the background with no service, when no connection may be open. */
  public boolean suspended = true;

  /** The conversation on screen, or null. */
  public String visibleConversation;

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

  public void contact() {
    lastContact = loop.clock.elapsed();
  }
}
