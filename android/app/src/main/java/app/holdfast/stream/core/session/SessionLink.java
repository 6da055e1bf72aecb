package app.holdfast.stream.core.session;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Bodies;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.notify.RunSummary;
import app.holdfast.stream.core.notify.ServiceJob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/** An account's side of the session protocol: which sessions are followed, and where frames go. */
public final class SessionLink implements SessionSocket.Listener {
  private static final String USER_STREAM = "user";

  /** Frames about the list of sessions, which matter whether or not their session is followed. */
  private static final List<String> USER_LEVEL =
      Arrays.asList("session_list_update", "session_title_updated", "session_tree_status");

  public final SessionSocket socket;

  /** The sessions that the host made, by conversation. */
  final Map<String, Long> created = new HashMap<>();

  private final RequestKeeper account;
  private final Map<Long, FollowedSession> followed = new LinkedHashMap<>();

  /** The sessions that are no longer tracked, but may have unacknowledged entries. */
  private final Set<Long> released = new LinkedHashSet<>();

  private Set<FollowedSession> tracked = new LinkedHashSet<>();

  /** Tracks again the sessions that the last process was tracking. */
  public SessionLink(RequestKeeper account) {
    this.account = account;
    socket = new SessionSocket(account, this);
    for (Json stored : account.journal().meta.sessions) {
      FollowedSession session = follow(stored.number("id", 0));
      session.parentId = stored.number("parentId");
      session.notifier.restore(stored.object("news"));
      if (stored.flag("running")) {
        session.run = SessionRun.of(SessionRun.Kind.RUNNING, stored.string("executionId"));
      }
    }
  }

  public FollowedSession follow(long id) {
    return followed.computeIfAbsent(id, key -> new FollowedSession(key, account, socket));
  }

  /** Makes a session for a message's conversation. */
  void create(HostRequest.Base request, Attempt attempt, LongConsumer then) {
    String agent = request.agent();
    boolean numeric = agent != null && agent.matches("\\d{1,15}");
    String key = account.endpoint().config.takesConversationId() ? request.conversationId() : null;
    Json body =
        Json.of("conversationId", key, "title", request.title(), "workspace", request.folder())
            .put("agentId", numeric ? Long.valueOf(agent) : agent)
            .put("agentSession", request.agentSession());
    Consumer<Json> onCreated =
        session -> {
          Long id = session.number("id");
          if (id == null) {
            attempt.fail(new Failure.Transport(null));
          } else {
            created.put(request.conversationId(), id);
            then.accept(id);
          }
        };
    account.endpoint().api("sessions", Bodies.json(body.toString()), attempt, onCreated);
  }

  /** The app has found a session idle or deleted, and has stored that. */
  public void untrack(long id) {
    created.values().removeIf(made -> made == id);
    if (followed.containsKey(id)) {
      follow(id).requestSnapshot();
    }
  }

  /** The plugin's {@code TrackedSession}s. */
  public List<Json> state() {
    List<Json> state = new ArrayList<>();
    for (FollowedSession session : tracked) {
      state.add(
          Json.of("sessionId", session.id, "parentId", session.parentId, "phase", phase(session)));
      released.remove(session.id);
    }
    released.removeIf(
        id ->
            account.journal().lines().stream()
                .noneMatch(line -> id.equals(FollowedSession.idOf(line.stream()))));
    released.forEach(id -> state.add(Json.of("sessionId", id, "phase", "RECOVERY_PENDING")));
    return state;
  }

  /** Adds the runs that no held request covers, such as those begun on another device. */
  public void addWork(List<ServiceJob> work) {
    for (FollowedSession session : tracked) {
      boolean own = account.requests().containsKey(session.run.executionId());
      if (session.isBusy() && !own) {
        String link = account.probe().isConnected() ? socket.link() : "offline";
        RunSummary summary = session.notifier.summary;
        List<FollowedSession> line = withAncestors(session);
        work.add(
            new ServiceJob(
                line.get(line.size() - 1).notifier.subject(),
                ServiceJob.statusOf(session.isStopping(), summary.isAsking(), link, true),
                session.notifier.progress(),
                link.equals("live") && !session.isStopping() && !session.isHeld(),
                session.run.isIdle() ? null : session.notifier.stopButton()));
      }
    }
  }

  /** Decides which sessions are tracked and whether the socket is open, and lets each act. */
  public void advance() {
    boolean foreground = account.environment().foreground;
    for (FollowedSession session : followed.values()) {
      if (foreground || tracked.contains(session)) {
        session.advance();
      }
    }
    retrack();
    for (FollowedSession session : new ArrayList<>(followed.values())) {
      if (!tracked.contains(session) && !(session.subscribed && foreground)) {
        session.detach();
        if (!session.subscribed) {
          followed.remove(session.id);
        }
      }
    }
    boolean watching = account.endpoint().config.sessions() || !followed.isEmpty();
    boolean wanted = !tracked.isEmpty() || (watching && foreground);
    socket.want(wanted && account.isReachable());
  }

  @Override
  public void onOpen() {
    account.record(USER_STREAM, Json.of("kind", "attached"));
    account.advance();
  }

  @Override
  public void onClose(boolean tooLarge) {
    followed.values().forEach(FollowedSession::detach);
    sends().forEach(send -> send.onSocketClosed(tooLarge));
  }

  @Override
  public void onFrame(Json frame, String text) {
    String type = frame.required("type");
    FollowedSession session = followed.get(frame.number("sessionId"));
    Json record = Json.of("kind", "event", "type", type, "data", text);
    boolean foreground = account.environment().foreground;
    if (session == null || !(tracked.contains(session) || foreground)) {
      boolean userLevel =
          USER_LEVEL.contains(type)
              || (frame.number("sessionId") == null && !type.equals("auth_refreshed"));
      if (userLevel && foreground) {
        account.record(USER_STREAM, record);
      }
      return;
    }
    account.record(session.stream(), record);
    Json data = frame.object("data");
    session.notifier.receive(type, data);
    if (type.endsWith("_delta")) {
      return;
    }
    if (type.equals("session_status")) {
      // The end of a run may set off the next message.
      account.environment().wakeLock.holdToWork();
    }
    sends().forEach(send -> send.receive(session, type, data));
    session.receive(type, data);
    if (type.equals("subagent_session_created") || type.equals("side_session_created")) {
      adopt(
          data.number(type.startsWith("side") ? "sideSessionId" : "childSessionId"), data, session);
    }
    account.advance();
  }

  private void adopt(Long id, Json announcement, FollowedSession parent) {
    if (id == null) {
      return;
    }
    FollowedSession child = follow(id);
    child.parentId = child.parentId == null ? Long.valueOf(parent.id) : child.parentId;
    child.notifier.title = announcement.string("title", "");
    if (child.run.isIdle()) {
      child.run = SessionRun.of(SessionRun.Kind.STARTING, null);
    }
  }

  /** Tracks the busy sessions and their ancestors, announces results, and stores the set. */
  private void retrack() {
    Set<FollowedSession> now = new TreeSet<>(Comparator.comparingLong(session -> session.id));
    Set<FollowedSession> waitingForChildren = new HashSet<>();
    for (FollowedSession session : followed.values()) {
      if (session.isBusy() || isSending(session)) {
        List<FollowedSession> line = withAncestors(session);
        now.addAll(line);
        waitingForChildren.addAll(line.subList(1, line.size()));
      }
    }
    if (!tracked.containsAll(now)) {
      account.advance();
    }
    tracked.stream()
        .filter(session -> !now.contains(session))
        .forEach(session -> released.add(session.id));
    tracked = now;
    followed.values().stream()
        .filter(session -> !waitingForChildren.contains(session))
        .forEach(session -> session.notifier.announce());

    List<Json> described = now.stream().map(this::describe).collect(Collectors.toList());
    if (!described.toString().equals(account.journal().meta.sessions.toString())) {
      account.journal().meta.sessions = described;
      account.journal().commit();
    }
  }

  private String phase(FollowedSession session) {
    if (session.run.kind() == SessionRun.Kind.RUNNING) {
      return "ACTIVE";
    }
    return !session.isFree() || isSending(session) ? "STARTING" : "TERMINAL";
  }

  private Json describe(FollowedSession session) {
    // A message with no status yet is recovered through the app's pending row instead.
    boolean running =
        session.run.kind() == SessionRun.Kind.RUNNING
            || (!session.run.isIdle() && session.parentId != null);
    return Json.of("id", session.id, "parentId", session.parentId, "running", running)
        .put("executionId", session.run.executionId())
        .put("news", session.notifier.describe());
  }

  /** A session and its ancestors, the root last. */
  private List<FollowedSession> withAncestors(FollowedSession session) {
    List<FollowedSession> line = new ArrayList<>();
    for (FollowedSession each = session;
        each != null && !line.contains(each);
        each = followed.get(each.parentId)) {
      line.add(each);
    }
    return line;
  }

  private boolean isSending(FollowedSession session) {
    return sends().stream().anyMatch(send -> send.tracks(session));
  }

  private List<SessionSend> sends() {
    return account.requests().values().stream()
        .filter(SessionSend.class::isInstance)
        .map(SessionSend.class::cast)
        .collect(Collectors.toList());
  }
}
