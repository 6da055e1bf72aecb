package app.holdfast.stream.core.http;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Decides where plain HTTP may go. Android's own policy cannot name address ranges. */
final class Cleartext {
  /** Names that public DNS does not resolve, including those with no dot. */
  private static final Pattern PRIVATE_NAME =
      Pattern.compile(
          "[^.]+|.*\\.(local|localhost|localdomain|lan|home|internal|home\\.arpa|ts\\.net)");

  private static final Pattern IPV4 =
      Pattern.compile("(0|[1-9]\\d{0,2})\\.(0|[1-9]\\d{0,2})\\.\\d{1,3}\\.\\d{1,3}");

  enum Exposure {
    HTTPS,
    LOOPBACK,
    PRIVATE,
    FORBIDDEN
  }

  private Cleartext() {}

  static boolean mayConnect(HttpUrl url, boolean consented) {
    Exposure exposure = exposureOf(url);
    return exposure == Exposure.PRIVATE ? consented : exposure != Exposure.FORBIDDEN;
  }

  static Exposure exposureOf(HttpUrl url) {
    String host = url.host().replaceFirst("\\.$", "");
    Matcher ipv4 = IPV4.matcher(host);
    if (url.isHttps()) {
      return Exposure.HTTPS;
    } else if (host.equals("localhost") || host.equals("::1")) {
      return Exposure.LOOPBACK;
    } else if (host.contains(":")) {
      // Unique local (fc00::/7) and link-local (fe80::/10).
      return host.matches("(f[cd]\\w\\w|fe[89ab]\\w):.*") ? Exposure.PRIVATE : Exposure.FORBIDDEN;
    } else if (ipv4.matches()) {
      return exposureOf(Integer.parseInt(ipv4.group(1)), Integer.parseInt(ipv4.group(2)));
    }
    // A resolver may read a bare number as an address.
    boolean name = !host.matches("\\d+|0x\\p{XDigit}*");
    return name && PRIVATE_NAME.matcher(host).matches() ? Exposure.PRIVATE : Exposure.FORBIDDEN;
  }

  private static Exposure exposureOf(int first, int second) {
    boolean nearby =
        first == 10
            || (first == 172 && second >= 16 && second < 32)
            || (first == 192 && second == 168)
            || (first == 169 && second == 254)
            // Carrier-grade NAT, which is where Tailscale puts its devices.
            || (first == 100 && second >= 64 && second < 128);
    return first == 127 ? Exposure.LOOPBACK : nearby ? Exposure.PRIVATE : Exposure.FORBIDDEN;
  }
}
