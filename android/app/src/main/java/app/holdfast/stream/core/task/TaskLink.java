package app.holdfast.stream.core.task;

import app.holdfast.stream.core.http.Attempt;
import app.holdfast.stream.core.http.Failure;
import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.http.RequestKeeper;
import app.holdfast.stream.core.journal.JournalLine;
import app.holdfast.stream.core.model.Answer;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Json;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.notify.RunSummary;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import okhttp3.Headers;
import okhttp3.Request;

/** One request of the task protocol, from its submit or cancel to its terminal event. */
public final class TaskLink extends HeldRequest implements EventStream.Listener {
  /** A stream that lasted this long was working, even if its task said nothing. */
  private static final long HEALTHY_MS = 15_000;

  /** Only the app's own request has the message, so a link made from a button never posts. */
  private enum Role {
    WHOLE,
    /** It delivers a press, and then follows the task if a GET can. */
    OUTLINE,
    /** It only delivers a press. The result will be pushed. */
    COURIER
  }

  final TaskCalls calls;
  String taskId;
  private final HostRequest.Task task;
  private final AnswerSender answers;
  private final StopSender stop;
  private final TaskNotifier notifier;
  private final Subagents subagents;
  private String cursor;
  private boolean accepted;
  private boolean posted;
  private boolean abandoned;
  private long attachedAt;

  private final Role role;

  /** The revision of its ending, once a server that keeps conversations has named one. */
  private Long endRev;

  public TaskLink(RequestKeeper account, HostRequest.Task request) {
    this(account, request, Role.WHOLE);
  }

  private TaskLink(RequestKeeper account, HostRequest.Task request, Role role) {
    super(account, request.base(), canFollow(account, request));
    task = request;
    this.role = role;
    nameAfter(request.remoteConversationId(), request.base().title());
    calls = new TaskCalls(account.endpoint(), request);
    notifier = new TaskNotifier(account, id);
    subagents = new Subagents(account);
    taskId = request.taskId();
    cursor = request.cursor();
    accepted = request.accepted() || canFollow(account, request);
    stop = new StopSender(account, this, request.withdrawFirst());
    answers = new AnswerSender(account, this);
    request.answers().forEach(answers::add);
  }

  /** The link for a task of which only a button has told. */
  public static TaskLink fromOutline(RequestKeeper account, Json outline) {
    Role role = outline.flag("pushed") ? Role.COURIER : Role.OUTLINE;
    return new TaskLink(account, HostRequest.Task.from(outline), role);
  }

  /** An ask's key includes its request, because a server may number asks within each task. */
  public static String askKey(String requestId, String askId) {
    return requestId + " " + askId;
  }

  private static boolean canFollow(RequestKeeper account, HostRequest.Task request) {
    return account.endpoint().config.conversations() && request.taskId() != null;
  }

  /** A stopped one blocks too: until its Stop is confirmed, a late post of it could still run. */
  @Override
  protected boolean isBlocking() {
    return !accepted;
  }

  @Override
  public boolean isAccepted() {
    return accepted;
  }

  @Override
  public Json state() {
    return owesCancel() ? stop.state() : super.state();
  }

  @Override
  protected RunSummary summary() {
    return notifier.summary;
  }

  @Override
  protected boolean isAsking() {
    return isAsking(new HashSet<>());
  }

  /** A task that waits for its sub-agent waits for the user whenever that one does. */
  boolean isAsking(Set<String> seen) {
    return summary().isAsking() || subagents.isAsking(seen);
  }

  @Override
  protected void announce(Notice.Outcome outcome, String preview) {
    if (!task.descendants() && (!task.subagent() || outcome == Notice.Outcome.FAILED)) {
      Press followUp = accepted && !task.subagent() ? buttons().followUp() : null;
      account.notifier().result(subject(), id, outcome, preview, endRev, followUp);
    }
  }

  @Override
  protected Press stopButton() {
    return buttons().stop();
  }

  @Override
  public Notice.Delivery deliveryOf(UserAction action) {
    if (action.answer() != null) {
      return answers.deliveryOf(action.answer().askId());
    } else if (abandoned) {
      return Notice.Delivery.REFUSED;
    }
    return stop.confirmed ? Notice.Delivery.DELIVERED : super.deliveryOf(action);
  }

  /** Whether it never attaches, and lets go once its Stop or its answers are delivered. */
  public boolean onlyDelivers() {
    boolean canGet = account.endpoint().config.conversations() && taskId != null;
    return role == Role.COURIER || (role == Role.OUTLINE && !canGet);
  }

  @Override
  public void answer(Answer answer) {
    if (answers.add(answer)) {
      account.recordNow(id, answer.toEntry());
      answers.restart();
    }
    notifier.closeAsk(answer.askId());
  }

  /** Takes from a second copy of its request what the app may have learned since the first. */
  public void takeOver(HostRequest.Task newer) {
    nameAfter(newer.remoteConversationId(), newer.base().title());
    if (taskId == null && newer.taskId() != null) {
      taskId = newer.taskId();
      accepted = true;
      restart();
    }
    if (newer.base().stopped()) {
      stop();
    }
    newer.answers().forEach(this::answer);
  }

  /** Attaches again from the request's cursor. */
  public void reattach(HostRequest.Task newer) {
    cursor = newer.cursor();
    takeOver(newer);
    // For a refused message that would be a submit, which only the user may ask for.
    if (accepted || !isWaitingForUser()) {
      restart();
    }
  }

  /** Called once the server has the cancel. {@code named} is its task id, or null. */
  void onCancelled(String named, boolean neverRan) {
    taskId = taskId == null ? named : taskId;
    // Without a task id, attaching could be a submit.
    if (task.descendants() || taskId == null || (!accepted && neverRan)) {
      endCancelled();
    } else {
      accepted = true;
      restart();
    }
  }

  /** Stops listening, because the server has no cancel route. */
  void abandon() {
    abandoned = true;
    end(Json.of("kind", "abandoned"), null, "");
  }

  @Override
  public void rejected(Failure.Rejected failure) {
    if (task.descendants() && failure.code().equals("unknown_task")) {
      endCancelled();
    } else {
      super.rejected(failure);
    }
  }

  @Override
  public void restart() {
    stop.restart();
    super.restart();
  }

  @Override
  public void advance() {
    // This needs no network, so it must not wait for one.
    if (stopped && !account.endpoint().config.canCancel()) {
      abandon();
      return;
    } else if (onlyDelivers() && !owesCancel() && answers.isIdle()) {
      account.release(this);
      return;
    }
    if (owesCancel() && !mustCancelFollowUpFirst()) {
      stop.advance();
    }
    super.advance();
    answers.advance();
  }

  @Override
  public void retryNow(boolean dropConnections) {
    super.retryNow(dropConnections);
    stop.retryNow(dropConnections);
    answers.retryNow(dropConnections);
  }

  @Override
  public void close() {
    super.close();
    stop.close();
    answers.close();
    // Having delivered one answer says nothing of the task's other asks.
    if (!onlyDelivers() || stopped) {
      notifier.withdrawAsks();
    }
  }

  @Override
  protected void step() {
    // While a Stop is owed, attach only if its result is in doubt and attaching cannot be a submit.
    if (task.descendants()
        || onlyDelivers()
        || (owesCancel() && !(stop.inDoubt && accepted && taskId != null))) {
      return;
    } else if (!accepted && isQueued()) {
      setState("queued");
    } else if (accepted || !upload()) {
      attach(attempt());
    }
  }

  @Override
  public void onOpen(Headers headers) {
    String named = headers.get("X-Task-Id");
    taskId = taskId == null && named != null && !named.isEmpty() ? named : taskId;
    accepted = true;
    attachedAt = account.environment().loop.clock.elapsed();
    account.record(id, Json.of("kind", "attached", "cursor", cursor, "taskId", taskId));
    setState("live");
    account.advance();
  }

  @Override
  public void onEvents(List<SseEvent> events) {
    if (!events.isEmpty()
        || account.environment().loop.clock.elapsed() - attachedAt >= HEALTHY_MS) {
      resetBackOff();
    }
    for (SseEvent event : events) {
      cursor = event.cursor() == null ? cursor : event.cursor();
      Json record =
          Json.of("kind", "event", "type", event.type(), "cursor", event.cursor())
              .put("data", event.data());
      if (JournalLine.isTerminal(event.type())) {
        Json data = event.fields();
        endRev = data.number("rev");
        end(
            record,
            TaskNotifier.outcomeOf(event.type(), data),
            notifier.previewOf(event.type(), data));
        return;
      }
      account.record(id, record);
      actOn(event);
      notifier.read(event);
    }
    notifier.announceAsks(this::buttons, answers);
  }

  private TaskButtons buttons() {
    TaskButtons buttons = TaskButtons.of(subject(), id, taskId);
    buttons
        .outline()
        .put("conversationId", request.conversationId())
        .put("remoteConversationId", subject().target().conversationId())
        .put("createdAt", startedAt)
        .put("agent", request.agent())
        .put("after", task.after())
        .put("accepted", accepted)
        .put("subagent", task.subagent())
        .put("descendants", task.descendants());
    return buttons;
  }

  private void actOn(SseEvent event) {
    switch (event.type()) {
      case "ack" -> {
        taskId = taskId == null ? event.fields().id("task_id") : taskId;
        account.advance();
      }
      case "ask_done" -> answers.askClosed(event.fields().id("ask_id"));
      case "subagent" -> subagents.follow(event.fields());
      default -> {}
    }
  }

  private boolean owesCancel() {
    return stopped && !stop.confirmed;
  }

  /**
   * Ending a task would start its follow-up, so a stopped follow-up is cancelled first. A Stop for
   * descendants may name any task of the conversation, so it goes last.
   */
  private boolean mustCancelFollowUpFirst() {
    boolean later = task.descendants();
    for (HeldRequest other : account.requests().values()) {
      if (later
          && other instanceof TaskLink link
          && isInConversationOf(link)
          && link.owesCancel()
          && !link.task.descendants()) {
        return true;
      }
      later |= other == this;
    }
    return false;
  }

  private void attach(Attempt attempt) {
    if (is("queued", "uploading")) {
      setState("connecting");
    }
    Runnable onPost = () -> account.environment().loop.post(this::notePosting);
    Request.Builder call = calls.stream(taskId, cursor, attachmentIds(), onPost);
    account.endpoint().open(call, attempt, new EventStream(account, attempt, this));
  }

  private void notePosting() {
    if (!posted && !accepted && account.requests().get(id) == this) {
      posted = true;
      account.record(id, Json.of("kind", "posting"));
    }
  }
}
