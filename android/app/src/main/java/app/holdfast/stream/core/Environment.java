package app.holdfast.stream.core;

import okhttp3.OkHttpClient;

/** What all the accounts of a host share. */
final class Environment {

  final Loop loop;
  final Platform platform;
  final OkHttpClient http;
  final AttachmentStore attachments;
  final WakeLock wakeLock;
  final Hints hints;
  boolean online = true;
  boolean foreground;

  /** In the background with no service, when no connection may be open. */
  boolean suspended = true;

  /** The conversation on screen, or null. */
  String visibleConversation;

  /** When a server last sent anything, in {@link Clock#elapsed} time. */
  long lastContact;

  Environment(Loop loop, Platform platform, OkHttpClient http, AttachmentStore attachments) {
    this.loop = loop;
    this.platform = platform;
    this.attachments = attachments;
    wakeLock = new WakeLock(platform, loop.clock);
    hints = new Hints(this);
    this.http = http;
  }

  /** Says that {@code getState} would answer differently now. */
  void changed() {
    hints.send("stateChanged", null);
  }

  void contact() {
    lastContact = loop.clock.elapsed();
  }
}
