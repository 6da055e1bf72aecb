package app.holdfast.stream.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** One user on one server: a journal, the requests in the host's care, and a socket. */
final class Account implements RequestKeeper {
  private static final long FLUSH_MS = 5_000;

  /**
   * While the app is reading, a stream waits at this many unread entries and so never overflows.
   */
  private static final int UNREAD_LIMIT = 1000;

  final SessionLink sessions;

  private final String id;
  private final Environment environment;
  private final Endpoint endpoint;
  private final Journal journal;
  private final Notifier notifier;
  private final OfflineProbe probe;
  private final Map<String, HeldRequest> requests = new LinkedHashMap<>();
  private final Loop.Timer flush;
  private final List<Runnable> awaitingRoom = new ArrayList<>();
  private boolean needsSignIn;
  private boolean due;
  private boolean closed;

  Account(String id, Environment environment, String baseUrl, Journal journal) {
    this.id = id;
    this.environment = environment;
    this.journal = journal;
    endpoint = new Endpoint(environment, baseUrl);
    notifier = new Notifier(environment, journal, id);
    flush = environment.loop.timer();
    probe = new OfflineProbe(environment, endpoint, this::advance);
    sessions = new SessionLink(this);
    journal.reserveMarks();
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Environment environment() {
    return environment;
  }

  @Override
  public Endpoint endpoint() {
    return endpoint;
  }

  @Override
  public Journal journal() {
    return journal;
  }

  @Override
  public Notifier notifier() {
    return notifier;
  }

  @Override
  public OfflineProbe probe() {
    return probe;
  }

  @Override
  public boolean needsSignIn() {
    return needsSignIn;
  }

  @Override
  public Map<String, HeldRequest> requests() {
    return requests;
  }

  @Override
  public boolean isReachable() {
    return !environment.suspended && !needsSignIn && !closed && probe.check();
  }

  /** The plugin's {@code AccountState}. */
  Json state() {
    Json links = Json.of();
    requests.forEach((requestId, request) -> links.put(requestId, request.state()));
    return Json.of(
        "needsSignIn",
        needsSignIn,
        "tokenRevision",
        endpoint.tokenRevision,
        "socket",
        sessions.socket.state(),
        "requests",
        links,
        "sessions",
        sessions.state());
  }

  /** Adds what needs the service. What waits behind a request that waits for the user does not. */
  void addWork(List<Work> work) {
    if (needsSignIn) {
      return;
    }
    Set<String> stuck = new HashSet<>();
    for (HeldRequest request : requests.values()) {
      if (request.isWaitingForUser()) {
        stuck.add(request.conversationId);
      } else if (!(request.is("queued") && stuck.contains(request.conversationId))) {
        work.add(request.work());
      }
    }
    sessions.addWork(work);
  }

  void configure(Json config) {
    endpoint.configure(config);
    needsSignIn = false;
    retryNow(false);
  }

  void submit(Json request) {
    String requestId = request.required("requestId");
    List<JournalLine> unacknowledged =
        journal.lines().stream()
            .filter(line -> line.stream().equals(requestId))
            .collect(Collectors.toList());
    if (!requests.containsKey(requestId)) {
      if (unacknowledged.stream().anyMatch(JournalLine::endsRequest)) {
        return;
      }
      requests.put(
          requestId,
          "task".equals(request.string("protocol"))
              ? new TaskLink(this, request)
              : new SessionSend(this, request, sessions));
      probe.recheck();
      // A notification's button may have been pressed since the app read the journal.
      unacknowledged.stream()
          .filter(line -> !line.kind().equals("event"))
          .forEach(line -> perform(Json.parse(line.json())));
    }
    HeldRequest held = requests.get(requestId);
    request
        .objects("answers")
        .forEach(answer -> held.answer(answer.required("askId"), answer.required("body")));
    if (request.flag("stopped")) {
      held.stop();
    }
    advance();
  }

  void reattach(Json request) {
    if (requests.get(request.required("requestId")) instanceof TaskLink task) {
      task.rewind(request.string("cursor"));
    } else {
      requests.put(request.required("requestId"), new TaskLink(this, request));
    }
    advance();
  }

  /** Carries out a {@code stop} or {@code answer} entry. False if its request is not held. */
  boolean perform(Json entry) {
    Long sessionId = FollowedSession.idOf(entry.required("stream"));
    HeldRequest held = requests.get(entry.required("stream"));
    if (sessionId == null && held == null) {
      return false;
    }
    String kind = entry.required("kind");
    if (kind.equals("stop") && held != null) {
      held.stop();
    } else if (kind.equals("stop")) {
      sessions.follow(sessionId).stop(entry.string("executionId"));
    } else if (kind.equals("answer")) {
      BiConsumer<String, String> answer =
          held == null ? sessions.follow(sessionId)::answer : held::answer;
      answer.accept(entry.required("askId"), entry.required("body"));
    }
    probe.recheck();
    sessions.socket.retryNow(false);
    advance();
    return true;
  }

  @Override
  public void release(HeldRequest request) {
    request.close();
    requests.remove(request.id);
    advance();
  }

  @Override
  public void record(String stream, Json entry) {
    if (closed) {
      return;
    }
    journal.append(entry.put("stream", stream));
    environment.wakeLock.holdToWork();
    environment.hints.send("journalAdvanced", id);
  }

  @Override
  public void whenRoom(Runnable job) {
    awaitingRoom.add(job);
    if (closed) {
      releaseReaders();
    }
  }

  @Override
  public void requireSignIn() {
    List<Work> work = new ArrayList<>();
    addWork(work);
    if (!work.isEmpty()) {
      notifier.askToOpenApp(work.get(0).subject().target(), Notice.Reason.NEEDS_SIGN_IN);
    }
    needsSignIn = true;
    retryNow(true);
  }

  /**
   * Cuts every back-off short, and with {@code drop} also gives up the connections that are open.
   */
  void retryNow(boolean dropConnections) {
    if (dropConnections) {
      probe.reset();
    } else {
      probe.recheck();
    }
    new ArrayList<>(requests.values()).forEach(request -> request.retryNow(dropConnections));
    sessions.socket.retryNow(dropConnections);
    advance();
  }

  @Override
  public void advance() {
    due = true;
  }

  /** Brings the account to rest after a job. */
  void settle() {
    boolean changed = due;
    while (due && !closed) {
      due = false;
      new ArrayList<>(requests.values()).forEach(HeldRequest::advance);
      sessions.advance();
    }
    if (changed) {
      environment.changed();
    }
    if (!environment.foreground && journal.isDirty() && !environment.suspended) {
      flush.setIfClear(FLUSH_MS, journal::flush);
    }
    if (!environment.foreground || journal.unread() < UNREAD_LIMIT) {
      releaseReaders();
    }
  }

  void close() {
    closed = true;
    probe.reset();
    new ArrayList<>(requests.values()).forEach(this::release);
    sessions.socket.want(false);
    flush.clear();
    releaseReaders();
  }

  private void releaseReaders() {
    awaitingRoom.forEach(Runnable::run);
    awaitingRoom.clear();
  }
}
