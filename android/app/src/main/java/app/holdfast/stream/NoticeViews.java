package app.holdfast.stream;

import android.app.Notification;
import android.app.RemoteInput;
import android.content.Context;
import android.os.Build;
import app.holdfast.R;
import app.holdfast.stream.core.model.Button;
import app.holdfast.stream.core.model.Notice;
import java.util.ArrayList;
import java.util.List;

/** Puts the core's notices into words and buttons. */
final class NoticeViews {
  private static final int MOST_BUTTONS = 3;

  /** Before Android 12, only opening the app makes sure that the phone is unlocked. */
  private final boolean canRequireUnlock = Build.VERSION.SDK_INT >= Build.VERSION_CODES.S;

  private final Context context;
  private final NotificationParts parts;

  NoticeViews(Context context, NotificationParts parts) {
    this.context = context;
    this.parts = parts;
  }

  Notification.Builder build(Notice notice) {
    if (notice instanceof Notice.Result result) {
      return result(result);
    } else if (notice instanceof Notice.Ask ask) {
      return ask(ask);
    } else if (notice instanceof Notice.Receipt receipt) {
      return receipt(receipt);
    } else if (notice instanceof Notice.ComeBack comeBack) {
      return comeBack(comeBack);
    }
    return plain(notice, R.string.push_test_title, R.string.push_test_body);
  }

  private Notification.Builder result(Notice.Result result) {
    Notification.Builder builder =
        titled(
            NotificationParts.RESULT_CHANNEL,
            result,
            outcomeOf(result.outcome()),
            result.title(),
            result.preview());
    if (result.reply() != null && canRequireUnlock) {
      builder.addAction(input(R.string.action_reply, result, result.reply()));
    }
    return builder;
  }

  private Notification.Builder ask(Notice.Ask ask) {
    List<Notification.Action> buttons = new ArrayList<>();
    if (ask.allow() != null && canRequireUnlock) {
      buttons.add(
          unlocked(parts.button(labelOr(ask.allowLabel(), R.string.action_allow), ask.allow())));
    } else {
      buttons.add(
          parts
              .action(parts.text(R.string.action_review), Taps.open(context, ask.target()))
              .build());
    }
    if (ask.deny() != null) {
      buttons.add(parts.button(labelOr(ask.denyLabel(), R.string.action_deny), ask.deny()).build());
    }
    if (ask.reply() != null && canRequireUnlock) {
      buttons.add(input(R.string.action_answer, ask, ask.reply()));
    }
    if (ask.stop() != null) {
      buttons.add(parts.button(parts.text(R.string.action_stop), ask.stop()).build());
    }
    String body = (ask.question() + "\n" + ask.detail()).trim();
    Notification.Builder builder =
        titled(NotificationParts.RESULT_CHANNEL, ask, R.string.status_asking, ask.title(), body);
    buttons.stream().limit(MOST_BUTTONS).forEach(builder::addAction);
    return builder;
  }

  /** It is quiet, because the user has just acted, unless it is bad news. */
  private Notification.Builder receipt(Notice.Receipt receipt) {
    String channel =
        receipt.delivery() == Notice.Delivery.REFUSED
            ? NotificationParts.RESULT_CHANNEL
            : NotificationParts.ONGOING_CHANNEL;
    String body = (parts.text(deliveryOf(receipt.delivery())) + "\n" + receipt.words()).trim();
    return titled(channel, receipt, deedOf(receipt.deed()), receipt.title(), body);
  }

  private Notification.Builder comeBack(Notice.ComeBack comeBack) {
    Notification.Builder builder = plain(comeBack, R.string.come_back, reasonOf(comeBack.reason()));
    if (comeBack.stop() != null) {
      boolean several = Button.decode(comeBack.stop()).presses().size() > 1;
      String label = parts.text(several ? R.string.action_stop_all : R.string.action_stop);
      builder.addAction(parts.button(label, comeBack.stop()).build());
    }
    return builder;
  }

  private Notification.Builder titled(
      String channel, Notice notice, int what, String title, String body) {
    String heading = context.getString(R.string.titled, parts.text(what), title);
    return parts.content(channel, notice.target(), parts.text(what), heading, body);
  }

  private Notification.Builder plain(Notice notice, int title, int body) {
    String heading = parts.text(title);
    return parts.content(
        NotificationParts.RESULT_CHANNEL, notice.target(), heading, heading, parts.text(body));
  }

  /** Typed words can make an agent do anything, so the system may suggest none. */
  private Notification.Action input(int label, Notice notice, String action) {
    RemoteInput field =
        new RemoteInput.Builder(HostReceiver.TYPED).setLabel(parts.text(label)).build();
    return unlocked(
        parts
            .action(parts.text(label), HostReceiver.input(context, action, notice.tag()))
            .addRemoteInput(field)
            .setAllowGeneratedReplies(false));
  }

  private static Notification.Action unlocked(Notification.Action.Builder action) {
    ApiCompat.requireUnlock(action);
    return action.build();
  }

  /** The agent's own words, or else the app's. */
  private String labelOr(String label, int fallback) {
    return label.isEmpty() ? parts.text(fallback) : label;
  }

  private static int outcomeOf(Notice.Outcome outcome) {
    return switch (outcome) {
      case FINISHED -> R.string.outcome_finished;
      case CUT_OFF -> R.string.outcome_cut_off;
      case FAILED -> R.string.outcome_failed;
      case STOPPED -> R.string.outcome_stopped;
    };
  }

  private static int deedOf(Notice.Deed deed) {
    return switch (deed) {
      case STOP -> R.string.deed_stop;
      case ANSWER -> R.string.deed_answer;
      case MESSAGE -> R.string.deed_message;
    };
  }

  private static int deliveryOf(Notice.Delivery delivery) {
    return switch (delivery) {
      case WAITING -> R.string.delivery_waiting;
      case UNSAVED -> R.string.delivery_unsaved;
      case KEPT -> R.string.delivery_kept;
      case DELIVERED -> R.string.delivery_done;
      case REFUSED -> R.string.delivery_refused;
    };
  }

  private static int reasonOf(Notice.Reason reason) {
    return switch (reason) {
      case TIMEOUT -> R.string.reason_timeout;
      case REFUSED -> R.string.reason_refused;
      case NO_CONTACT -> R.string.reason_no_contact;
      case UNANSWERED -> R.string.reason_unanswered;
      case NEEDS_SIGN_IN -> R.string.reason_needs_sign_in;
      case NEEDS_ATTENTION -> R.string.reason_needs_attention;
    };
  }
}
