package app.holdfast.stream.core;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Locale;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** What a failed attempt means. Fields that are not primitives may be null. */
sealed interface Verdict {
  /**
   * The connection failed, which says nothing about the task. {@code cause} is a {@code
   * NetworkFailure}.
   */
  record Transport(String cause) implements Verdict {
    static Transport of(IOException failure) {
      if (failure instanceof UnknownHostException) {
        return new Transport("dns");
      } else if (failure instanceof SSLHandshakeException
          || failure instanceof SSLPeerUnverifiedException) {
        return new Transport("certificate");
      } else if (failure instanceof InterruptedIOException) {
        return new Transport("timeout");
      }
      boolean refused =
          failure instanceof ConnectException
              && (failure + " " + failure.getCause()).toLowerCase(Locale.ROOT).contains("refused");
      return new Transport(refused ? "refused" : "unreachable");
    }
  }

  record SignIn() implements Verdict {}

  record RateLimited(long afterMillis) implements Verdict {}

  /** An error that does not end the task. */
  record Refused(int status, String error, String traceId) implements Verdict {}

  /** One that does. */
  record Rejected(String code, String error, String traceId) implements Verdict {
    static Rejected tooLarge() {
      return new Rejected("too_large", "", null);
    }
  }
}
