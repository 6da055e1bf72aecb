package app.holdfast.stream.core;

import java.io.File;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import okhttp3.RequestBody;
import okio.ByteString;
import org.json.JSONObject;

/** The methods of the plugin's {@code definitions.ts}. They start on the loop. */
final class PluginCalls {
  /** What another app has shared and the app has not taken, or null. */
  Json shared;

  private final Environment environment;
  private final Accounts accounts;
  private final ServiceGovernor governor;
  private final Executor files;

  PluginCalls(
      Environment environment, Accounts accounts, ServiceGovernor governor, Executor files) {
    this.environment = environment;
    this.accounts = accounts;
    this.governor = governor;
    this.files = files;
  }

  void call(String method, Json options, CompletableFuture<JSONObject> promise) {
    switch (method) {
      case "request" -> request(account(options).endpoint(), options, promise);
      case "writeAttachment", "getAttachmentUrl", "pruneAttachments" ->
          files.execute(
              () -> {
                try {
                  promise.complete(onFiles(method, options).raw);
                } catch (IOException | RuntimeException failure) {
                  promise.completeExceptionally(failure);
                }
              });
      default -> promise.complete(answer(method, options).raw);
    }
  }

  private Json answer(String method, Json options) {
    switch (method) {
      case "getState" -> {
        return state();
      }
      case "getTokens" -> {
        Endpoint endpoint = account(options).endpoint();
        return Json.of("token", endpoint.token, "refreshToken", endpoint.refreshToken);
      }
      case "readJournal" -> {
        return account(options)
            .journal()
            .read(Position.from(options.object("after")), Position.from(options.object("through")));
      }
      case "getJournalHead" -> {
        Position head = account(options).journal().head();
        return Json.of("head", head == null ? null : head.toJson());
      }
      case "takeShared" -> {
        Json taken = Json.of("shared", shared);
        shared = null;
        return taken;
      }
      case "configure" -> accounts.configure(options.required("serverId"), options);
      case "forget" -> accounts.forget(options.required("serverId"));
      case "submit" -> {
        account(options.object("request")).submit(options.object("request"));
        if (options.flag("userInitiated")) {
          governor.allowStart(true);
        }
      }
      case "reattach" -> account(options.object("request")).reattach(options.object("request"));
      case "setVisibleConversation" -> {
        environment.visibleConversation = options.string("conversationId");
        if (environment.visibleConversation != null && environment.foreground) {
          environment.platform.withdraw(environment.visibleConversation);
        }
      }
      default -> change(method, account(options), options);
    }
    return Json.of();
  }

  private void change(String method, Account account, Json options) {
    HeldRequest held = account.requests().get(options.string("requestId"));
    long sessionId = options.number("sessionId", 0);
    switch (method) {
      case "acknowledge" -> account.journal().acknowledge(Position.from(options.object("through")));
      case "stop", "answer" -> {
        Json entry =
            method.equals("stop")
                ? options
                : options.object("answer").put("stream", options.required("stream"));
        account.perform(entry.put("kind", method));
        governor.allowStart(false);
      }
      case "retry" -> {
        if (held != null && !held.is("unconfirmed")) {
          held.restart();
        }
        account.sessions.socket.retryNow(false);
      }
      case "resend" -> {
        if (held instanceof SessionSend send) {
          send.resend();
        }
      }
      case "discard" -> {
        if (held != null) {
          account.release(held);
        }
      }
      case "subscribe" -> {
        account.sessions.follow(sessionId).subscribed = true;
        account.sessions.follow(sessionId).notifier.name(options);
      }
      case "unsubscribe" -> account.sessions.follow(sessionId).subscribed = false;
      case "untrack" -> account.sessions.untrack(sessionId);
      default -> throw new IllegalArgumentException("Unknown method " + method);
    }
    account.advance();
  }

  private Json onFiles(String method, Json options) throws IOException {
    AttachmentStore store = environment.attachments;
    if (method.equals("pruneAttachments")) {
      store.prune(options.strings("keep"), environment.loop.clock.wall());
    } else if (method.equals("writeAttachment")) {
      byte[] bytes =
          Objects.requireNonNull(ByteString.decodeBase64(options.required("base64")), "Not base64")
              .toByteArray();
      store.write(options.required("id"), options.number("offset", 0), bytes, options.flag("last"));
    } else {
      File file = store.fileOf(options.required("id"));
      return Json.of("url", file.isFile() ? "file://" + file.getAbsolutePath() : null);
    }
    return Json.of();
  }

  private void request(Endpoint endpoint, Json options, CompletableFuture<JSONObject> promise) {
    String method = options.required("method");
    RequestBody body = method.equals("GET") ? null : Bodies.json(options.string("body", "{}"));
    Attempt attempt =
        new Attempt(
            failure -> {
              if (failure instanceof Failure.Transport transport) {
                promise.complete(
                    Json.of(
                            "failure",
                            transport.cause() == null ? "unreachable" : transport.cause())
                        .raw);
              }
            });
    endpoint.call(
        endpoint.to(options.required("path")).method(method, body),
        attempt,
        result -> {
          promise.complete(
              Json.of(
                      "status",
                      result.status(),
                      "contentType",
                      result.contentType(),
                      "body",
                      result.body())
                  .raw);
          attempt.done();
        });
  }

  private Json state() {
    Json all = Json.of();
    accounts.all().forEach(account -> all.put(account.id(), account.state()));
    String mode = governor.isRunning() ? "service" : environment.foreground ? "plain" : "stopped";
    return Json.of(
        "online",
        environment.online,
        "accounts",
        all,
        "mode",
        mode,
        "interruption",
        governor.interruption());
  }

  private Account account(Json options) {
    return accounts.get(options.required("serverId"));
  }
}
