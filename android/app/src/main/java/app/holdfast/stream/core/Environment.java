package app.holdfast.stream.core;

import java.util.Collections;
import java.util.concurrent.TimeUnit;
import okhttp3.Dispatcher;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** What all the accounts of a host share. */
final class Environment {
  private static final int MOST_CALLS = 256;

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

  Environment(
      Loop loop, Platform platform, OkHttpClient.Builder client, AttachmentStore attachments) {
    this.loop = loop;
    this.platform = platform;
    this.attachments = attachments;
    wakeLock = new WakeLock(platform, loop.clock);
    hints = new Hints(this);
    Dispatcher dispatcher = new Dispatcher();
    dispatcher.setMaxRequests(MOST_CALLS);
    dispatcher.setMaxRequestsPerHost(MOST_CALLS);
    http =
        client
            .dispatcher(dispatcher)
            .addInterceptor(new UpgradeGuard())
            // A redirect would take the token and the proxy's headers elsewhere.
            .followRedirects(false)
            .followSslRedirects(false)
            // On HTTP/2 a new attempt could join the very connection that has just gone mute.
            .protocols(Collections.singletonList(Protocol.HTTP_1_1))
            // The host keeps its own deadlines, on a clock that runs while the CPU sleeps.
            .readTimeout(0, TimeUnit.SECONDS)
            .writeTimeout(0, TimeUnit.SECONDS)
            .build();
  }

  /** Says that {@code getState} would answer differently now. */
  void changed() {
    hints.send("stateChanged", null);
  }

  void contact() {
    lastContact = loop.clock.elapsed();
  }
}
