package app.holdfast.stream.core;

import app.holdfast.stream.core.http.AppCalls;
import app.holdfast.stream.core.http.Endpoint;
import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.http.OfflineProbe;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.Environment;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Loop;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.ServerConfig;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.Notifier;
import app.holdfast.stream.core.notify.ServiceJob;
import app.holdfast.stream.core.session.FollowedSession;
import app.holdfast.stream.core.session.SessionLink;
import app.holdfast.stream.core.session.SessionSend;
import app.holdfast.stream.core.task.TaskLink;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** One user on one server: a journal, the requests that the host holds, and a socket. */
final class Account implements RequestKeeper {
  private static final long FLUSH_MS = 5_000;

  /** While the app is reading, streams pause at this many unread entries, so none overflows. */
  private static final int UNREAD_LIMIT = 1000;

  final SessionLink sessions;
  final AppCalls calls;
  final Deliveries deliveries;
  final UnsentMessages unsent;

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

  Account(ServerConfig config, Environment environment, AccountFiles files) {
    id = config.serverId();
    this.environment = environment;
    journal = files.journal();
    endpoint = new Endpoint(environment, config);
    calls = new AppCalls(environment, endpoint);
    notifier = files.notifier();
    flush = environment.loop.timer();
    probe = new OfflineProbe(environment, endpoint, this::advance);
    sessions = new SessionLink(this);
    unsent = new UnsentMessages(journal);
    deliveries = new Deliveries(this, files.outbox());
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
    return Json.of("needsSignIn", needsSignIn, "tokenRevision", endpoint.tokenRevision)
        .put("socket", sessions.socket.state())
        .put("requests", links)
        .put("sessions", sessions.state());
  }

  /** Adds the work that needs the service. Requests that wait for the user do not need it. */
  void addWork(List<ServiceJob> work) {
    if (needsSignIn) {
      return;
    }
    Set<String> stuck = new HashSet<>();
    for (HeldRequest held : requests.values()) {
      if (held.isWaitingForUser()) {
        stuck.add(held.request.conversationId());
      } else if (!(held.is("queued") && stuck.contains(held.request.conversationId()))) {
        work.add(held.work());
      }
    }
    sessions.addWork(work);
  }

  void configure(ServerConfig config) {
    endpoint.configure(config);
    needsSignIn = false;
    deliveries.start();
    retryNow(false);
  }

  @Override
  public void submit(HostRequest request) {
    String requestId = request.base().requestId();
    HeldRequest held = heldInFull(requestId);
    if (held == null) {
      if (!journal.hasEnded(requestId)) {
        hold(request);
      }
    } else if (held instanceof TaskLink link && request instanceof HostRequest.Task task) {
      link.takeOver(task);
    } else if (request.base().stopped()) {
      held.stop();
    }
    advance();
  }

  /** The request that is held under an id, or null. One that only delivers gives way. */
  private HeldRequest heldInFull(String requestId) {
    if (requests.get(requestId) instanceof TaskLink link && link.onlyDelivers()) {
      release(link);
    }
    return requests.get(requestId);
  }

  private void hold(HostRequest request) {
    hold(
        request instanceof HostRequest.Task task
            ? new TaskLink(this, task)
            : new SessionSend(this, (HostRequest.Session) request, sessions));
  }

  void hold(HeldRequest request) {
    requests.put(request.id, request);
    probe.recheck();
    // A notification's button may have been pressed since the app read the journal.
    journal.linesOf(request.id).stream()
        .filter(line -> line.kind().equals("stop") || line.kind().equals("answer"))
        .forEach(line -> perform(UserAction.fromEntry(id, Json.parse(line.json()))));
    deliveries.owedTo(request.id).forEach(this::perform);
  }

  void reattach(HostRequest.Task request) {
    if (heldInFull(request.base().requestId()) instanceof TaskLink task) {
      task.reattach(request);
    } else {
      hold(request);
    }
    advance();
  }

  /** Carries out a Stop or an answer, if its request is held. */
  void perform(UserAction action) {
    Long sessionId = FollowedSession.idOf(action.stream());
    HeldRequest held = requests.get(action.stream());
    if (sessionId == null && held == null) {
      return;
    } else if (action.answer() != null) {
      Consumer<Answer> deliver = held == null ? sessions.follow(sessionId)::answer : held::answer;
      deliver.accept(action.answer());
    } else if (held != null) {
      held.stop();
    } else {
      sessions.follow(sessionId).stop(action.executionId());
    }
    probe.recheck();
    sessions.socket.retryNow(false);
    advance();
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
    List<ServiceJob> work = new ArrayList<>();
    addWork(work);
    if (!work.isEmpty()) {
      notifier.askToOpenApp(work.get(0).subject().target(), Notice.Reason.NEEDS_SIGN_IN);
    }
    needsSignIn = true;
    retryNow(true);
  }

  void networkChanged() {
    calls.dropReads();
    retryNow(true);
  }

  /** Ends every back-off. With {@code dropConnections} it also closes the open connections. */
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

  /** Runs after each job: takes the steps that are due, and schedules the flush. */
  void runDueSteps() {
    boolean changed = due;
    while (due && !closed) {
      due = false;
      new ArrayList<>(requests.values()).forEach(HeldRequest::advance);
      sessions.advance();
    }
    deliveries.settle();
    if (changed) {
      unsent.update(requests.values(), environment.foreground);
      environment.changed();
    }
    if (!environment.foreground && journal.isDirty() && !environment.suspended) {
      flush.setIfClear(FLUSH_MS, this::flushAwake);
    }
    if (!environment.foreground || journal.unread() < UNREAD_LIMIT) {
      releaseReaders();
    }
  }

  void close() {
    closed = true;
    calls.dropReads();
    probe.reset();
    new ArrayList<>(requests.values()).forEach(this::release);
    sessions.socket.want(false);
    flush.clear();
    releaseReaders();
  }

  private void flushAwake() {
    environment.wakeLock.holdToFlush();
    journal.flush();
  }

  private void releaseReaders() {
    awaitingRoom.forEach(Runnable::run);
    awaitingRoom.clear();
  }
}
