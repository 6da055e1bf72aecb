package app.holdfast.stream.core;

import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.journal.Position;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.AttachmentStore;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.ServerConfig;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.ServiceGovernor;
import app.holdfast.stream.core.push.Subscriptions;
import app.holdfast.stream.core.session.FollowedSession;
import app.holdfast.stream.core.session.SessionSend;
import app.holdfast.stream.core.task.TaskNews;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okio.ByteString;
import org.json.JSONObject;

/** The methods of the plugin's {@code definitions.ts}. They start on the loop. */
final class PluginCalls {
  /** What another app has shared and the app has not taken, or null. */
  Json shared;

  /** The conversation of a tapped notification, until the app takes it. May be null. */
  Json tap;

  private final Environment environment;
  private final Accounts accounts;
  private final ServiceGovernor governor;
  private final Subscriptions push;
  private final Executor files;

  PluginCalls(
      Environment environment,
      Accounts accounts,
      ServiceGovernor governor,
      Subscriptions push,
      Executor files) {
    this.environment = environment;
    this.accounts = accounts;
    this.governor = governor;
    this.push = push;
    this.files = files;
  }

  void call(String method, Json options, CompletableFuture<JSONObject> promise)
      throws GeneralSecurityException, IOException {
    Consumer<Json> resolve = result -> promise.complete(result.raw);
    switch (method) {
      case "request" -> request(account(options), options, resolve);
      case "downloadAttachment" ->
          account(options)
              .calls
              .download(options.required("id"), options.required("path"), resolve);
      case "writeAttachment",
          "getAttachmentUrl",
          "openAttachment",
          "shareAttachment",
          "pruneAttachments" ->
          files.execute(
              () -> {
                try {
                  resolve.accept(callOnFiles(method, options));
                } catch (IOException | RuntimeException failure) {
                  promise.completeExceptionally(failure);
                }
              });
      default -> resolve.accept(callAtOnce(method, options));
    }
  }

  private static void request(Account account, Json options, Consumer<Json> resolve) {
    String path = options.required("path");
    Consumer<Json> readList =
        result -> TaskNews.withdrawSettled(account, result.string("body", ""));
    account.calls.request(
        options.required("method"),
        path,
        options.string("body", "{}"),
        path.startsWith("conversations?") ? resolve.andThen(readList) : resolve);
  }

  private Json callAtOnce(String method, Json options)
      throws GeneralSecurityException, IOException {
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
      case "takeTap" -> {
        Json taken = Json.of("tap", tap);
        tap = null;
        return taken;
      }
      case "getRemembered" -> {
        return Json.of("config", accounts.remembered(options.required("serverId")));
      }
      case "getPush" -> {
        return push.state();
      }
      default -> change(method, options);
    }
    return Json.of();
  }

  private void change(String method, Json options) throws GeneralSecurityException, IOException {
    switch (method) {
      case "remember" -> accounts.remember(options.required("serverId"));
      case "registerPush" ->
          push.register(
              account(options).id(),
              options.required("distributor"),
              options.required("vapid"),
              options.required("label"));
      case "unregisterPush" -> push.unregister(options.required("serverId"));
      case "configure" -> accounts.configure(ServerConfig.from(options));
      case "forget" -> {
        accounts.forget(options.required("serverId"));
        push.unregister(options.required("serverId"));
      }
      case "submit" -> {
        HostRequest request = HostRequest.from(options.object("request"));
        accounts.get(request.base().serverId()).submit(request);
        if (options.flag("userInitiated")) {
          governor.allowStart(true);
        }
      }
      case "reattach" -> {
        HostRequest.Task request = HostRequest.Task.from(options.object("request"));
        accounts.get(request.base().serverId()).reattach(request);
      }
      case "setVisibleConversation" -> {
        environment.visibleTags =
            Stream.of(options.string("conversationId"), options.string("remoteConversationId"))
                .filter(Objects::nonNull)
                .collect(Collectors.toList());
        environment.withdrawVisible();
      }
      default -> changeAccount(method, account(options), options);
    }
  }

  private void changeAccount(String method, Account account, Json options) {
    switch (method) {
      case "acknowledge" -> account.journal().acknowledge(Position.from(options.object("through")));
      case "stop", "answer" -> {
        Answer answer = method.equals("stop") ? null : Answer.from(options.object("answer"));
        String stream = options.required("stream");
        account.perform(
            new UserAction(account.id(), stream, options.string("executionId"), answer));
        governor.allowStart(false);
      }
      case "retry" -> {
        held(options).filter(held -> !held.is("unconfirmed")).ifPresent(HeldRequest::restart);
        account.sessions.socket.retryNow(false);
      }
      case "resend" -> {
        if (held(options).orElse(null) instanceof SessionSend send) {
          send.resend();
        }
      }
      case "discard" -> held(options).ifPresent(account::release);
      case "subscribe" -> {
        FollowedSession session = account.sessions.follow(options.requiredNumber("sessionId"));
        session.subscribed = true;
        session.notifier.name(options.required("conversationId"), options.required("title"));
      }
      case "unsubscribe" ->
          account.sessions.follow(options.requiredNumber("sessionId")).subscribed = false;
      case "untrack" -> account.sessions.untrack(options.requiredNumber("sessionId"));
      default -> throw new IllegalArgumentException("Unknown method " + method);
    }
    account.advance();
  }

  private Json callOnFiles(String method, Json options) throws IOException {
    AttachmentStore store = environment.attachments;
    if (method.equals("pruneAttachments")) {
      store.prune(options.strings("keep"), environment.loop.clock.wall());
    } else if (method.equals("writeAttachment")) {
      byte[] bytes =
          Objects.requireNonNull(ByteString.decodeBase64(options.required("base64")), "Not base64")
              .toByteArray();
      store.write(options.required("id"), options.number("offset", 0), bytes, options.flag("last"));
    } else if (method.equals("openAttachment") || method.equals("shareAttachment")) {
      File file = store.fileOf(options.required("id"));
      environment.platform.offer(
          file,
          options.required("name"),
          options.string("type", ""),
          method.equals("shareAttachment"));
    } else {
      File file = store.fileOf(options.required("id"));
      return Json.of("url", file.isFile() ? "file://" + file.getAbsolutePath() : null);
    }
    return Json.of();
  }

  private Json state() {
    Json all = Json.of();
    accounts.all().forEach(account -> all.put(account.id(), account.state()));
    String mode = governor.isRunning() ? "service" : environment.foreground ? "plain" : "stopped";
    return Json.of("online", environment.online, "accounts", all, "mode", mode)
        .put("interruption", governor.interruption());
  }

  private Optional<HeldRequest> held(Json options) {
    return Optional.ofNullable(account(options).requests().get(options.required("requestId")));
  }

  private Account account(Json options) {
    return accounts.get(options.required("serverId"));
  }
}
