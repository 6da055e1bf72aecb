package app.holdfast.stream.core.http;

import app.holdfast.stream.core.model.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** What a failed attempt means. Fields that are not primitives may be null. */
public sealed interface Failure {
  /** The largest event or frame that a host reads. */
  int FRAME_BYTES = 16 << 20;

  /** How Conscrypt, BoringSSL and the JDK say that a port has answered in plain text. */
  Pattern NOT_TLS =
      Pattern.compile("parse TLS packet|WRONG_VERSION_NUMBER|nrecognized SSL message");

  /** Thrown by a reader when an event passes {@link #FRAME_BYTES}. */
  final class TooLarge extends IOException {
    private static final long serialVersionUID = 1;
  }

  static Failure of(IOException failure) {
    if (failure instanceof TooLarge) {
      return Rejected.tooLarge();
    } else if (failure instanceof UnknownHostException) {
      return new Transport("dns");
    } else if (failure instanceof SSLException
        && NOT_TLS.matcher(failure + " " + failure.getCause()).find()) {
      return new Transport("not_tls");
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

  /** The connection failed, so the task may still run. The cause is a {@code NetworkFailure}. */
  record Transport(String cause) implements Failure {}

  /** {@code byProxy} marks a redirect or a page, which a tunnel also sends during an outage. */
  record SignIn(boolean byProxy) implements Failure {
    SignIn() {
      this(false);
    }
  }

  record RateLimited(long afterMillis) implements Failure {}

  /**
   * An error that does not end the task.
   *
   * @param code the server's own name for it, or its envelope's number; null for a bare status,
   *     which a proxy or a tunnel may have sent in the server's place
   */
  record Refused(int status, String error, String traceId, String code) implements Failure {
    public Refused(int status, String error, String traceId) {
      this(status, error, traceId, null);
    }

    /** As a {@code LinkState}, and as a journal entry. */
    Json toJson() {
      return Json.of("kind", "refused", "status", status, "error", error, "traceId", traceId);
    }
  }

  /** An error that ends the task. */
  record Rejected(String code, String error, String traceId) implements Failure {
    public static Rejected tooLarge() {
      return new Rejected("too_large", "", null);
    }
  }
}
