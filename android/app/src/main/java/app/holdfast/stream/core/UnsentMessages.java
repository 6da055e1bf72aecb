package app.holdfast.stream.core;

import app.holdfast.stream.core.http.HeldRequest;
import app.holdfast.stream.core.journal.Journal;
import app.holdfast.stream.core.model.Press;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/**
 * Remembers, through a death, which conversations have a message that only the app can send again.
 * A message that is typed into a notification must not overtake one.
 */
final class UnsentMessages {
  private final Journal journal;

  /** The conversations that the last process left so, by tag. */
  private final Set<String> inherited;

  UnsentMessages(Journal journal) {
    this.journal = journal;
    inherited = new TreeSet<>(journal.meta.unsent);
  }

  boolean holdBack(Press.FollowUp press) {
    return inherited.contains(press.subject().target().tag());
  }

  /** An app that is open hands over all that it has, and those then hold their own places. */
  void update(Collection<HeldRequest> held, boolean appIsOpen) {
    if (appIsOpen) {
      inherited.clear();
    }
    Set<String> tags = new TreeSet<>(inherited);
    held.stream()
        .filter(request -> request.isUnsent() && !journal.hasMessage(request.id))
        .forEach(request -> tags.add(request.subject().target().tag()));
    if (!tags.equals(new TreeSet<>(journal.meta.unsent))) {
      journal.meta.unsent = new ArrayList<>(tags);
      journal.commit();
    }
  }
}
