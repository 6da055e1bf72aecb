package app.holdfast.stream.core;

import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.journal.Outbox;
import app.holdfast.stream.core.model.HostRequest;
import app.holdfast.stream.core.model.Notice;
import app.holdfast.stream.core.model.Press;
import app.holdfast.stream.core.model.UserAction;
import app.holdfast.stream.core.session.FollowedSession;
import app.holdfast.stream.core.session.SessionButtons;
import app.holdfast.stream.core.task.TaskLink;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries one account's outbox to its server, and says on each receipt how that went. */
final class Deliveries {
  private final Account account;
  private final Outbox outbox;

  /** How far each press has got, by its key. Null means that the app has taken it over. */
  private final Map<String, Supplier<Notice.Delivery>> progress = new HashMap<>();

  Deliveries(Account account, Outbox outbox) {
    this.account = account;
    this.outbox = outbox;
  }

  /** Sets off the presses that are not under way, such as those that an earlier process left. */
  void start() {
    for (Press press : outbox.all()) {
      if (!progress.containsKey(press.key())) {
        progress.put(
            press.key(),
            press instanceof Press.Control control ? carry(control) : send((Press.FollowUp) press));
      }
    }
  }

  /** The Stop and the answers that a request is still owed. */
  List<UserAction> owedTo(String requestId) {
    return outbox.all().stream()
        .filter(press -> press instanceof Press.Control && press.stream().equals(requestId))
        .map(press -> ((Press.Control) press).action())
        .collect(Collectors.toList());
  }

  /** Whether a network is all that some press needs. */
  boolean isWaiting() {
    return !progress.isEmpty() && !account.needsSignIn();
  }

  /** Lets go of the presses that have got as far as they will. */
  void settle() {
    for (Press press : outbox.all()) {
      Notice.Delivery delivery = progress.get(press.key()).get();
      if (delivery == Notice.Delivery.WAITING) {
        continue;
      }
      // A conversation has one receipt, which must not say "delivered" while more is to come.
      if (delivery != null
          && (delivery != Notice.Delivery.DELIVERED || isLastOfItsConversation(press))) {
        account.notifier().updateReceipt(press, delivery);
      }
      progress.remove(press.key());
      outbox.remove(press);
    }
  }

  private boolean isLastOfItsConversation(Press press) {
    String tag = press.subject().target().tag();
    return outbox.all().stream()
        .noneMatch(other -> other != press && other.subject().target().tag().equals(tag));
  }

  private Supplier<Notice.Delivery> carry(Press.Control press) {
    if (FollowedSession.idOf(press.stream()) != null
        || account.requests().containsKey(press.stream())) {
      return perform(press.action());
    } else if (account.journal().hasEnded(press.stream())) {
      return () -> Notice.Delivery.REFUSED;
    } else if (press.outline().has("protocol")) {
      account.hold(TaskLink.fromOutline(account, press.outline()));
      return perform(press.action());
    }
    account.recordNow(press.stream(), press.action().toEntry());
    UserAction runStop = SessionButtons.runStopOf(press);
    return runStop == null ? () -> Notice.Delivery.KEPT : perform(runStop);
  }

  private Supplier<Notice.Delivery> perform(UserAction action) {
    account.perform(action);
    Long sessionId = FollowedSession.idOf(action.stream());
    if (sessionId == null) {
      return watch(action.stream(), held -> held.deliveryOf(action));
    }
    FollowedSession session = account.sessions.follow(sessionId);
    return () -> session.deliveryOf(action);
  }

  private Supplier<Notice.Delivery> send(Press.FollowUp press) {
    // Once the app has stored it, only the app knows whether the user has since withdrawn it.
    if (account.journal().hasMessage(press.stream())) {
      if (account.unsent.holdBack(press)) {
        return () -> Notice.Delivery.KEPT;
      }
      boolean onSession = press.request().required("protocol").equals("session");
      account.submit(
          onSession
              ? SessionButtons.resumed(press, account.journal())
              : HostRequest.from(press.request()));
    }
    return account.requests().containsKey(press.stream())
        ? watch(press.stream(), HeldRequest::delivery)
        : () -> null;
  }

  /** Asks the request that is held under this id, or else the last one that was. */
  private Supplier<Notice.Delivery> watch(
      String requestId, Function<HeldRequest, Notice.Delivery> ask) {
    AtomicReference<HeldRequest> last = new AtomicReference<>(account.requests().get(requestId));
    return () ->
        ask.apply(last.updateAndGet(held -> account.requests().getOrDefault(requestId, held)));
  }
}
