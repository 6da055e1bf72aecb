package app.holdfast.stream.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import app.holdfast.stream.core.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.Test;

/** Which servers the host will reach, and what it says of those that it cannot. */
public class EndpointTest extends HostFixture {
  @Test
  public void usesATrustedPrivateCaAndNamesAnUntrustedOne() throws IOException {
    HeldCertificate certificate =
        new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    HandshakeCertificates tls =
        new HandshakeCertificates.Builder()
            .heldCertificate(certificate)
            .addTrustedCertificate(certificate.certificate())
            .build();
    server.useHttps(tls.sslSocketFactory());
    String url = "https://127.0.0.1:" + server.getPort() + "/";
    Json info = Json.of("method", "GET", "path", "info");
    call("forget", Json.of());
    configure(url);
    assertEquals("certificate", call("request", info).string("failure"));

    boot(new OkHttpClient.Builder().sslSocketFactory(tls.sslSocketFactory(), tls.trustManager()));
    configure(url);
    assertEquals(200, call("request", info).number("status", 0));
    submit("r", true);
    say("r", "event: end\ndata: {}\n\n");
    await(() -> phone.notices.size() == 1);
  }

  @Test
  public void namesAPortThatAnswersInPlainText() throws IOException {
    try (ServerSocket plain = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      CompletableFuture.runAsync(() -> answerInPlainText(plain));
      call("forget", Json.of());
      configure("https://127.0.0.1:" + plain.getLocalPort() + "/");
      Json info = Json.of("method", "GET", "path", "info");
      assertEquals("not_tls", call("request", info).string("failure"));
    }
  }

  private static void answerInPlainText(ServerSocket plain) {
    try (Socket socket = plain.accept()) {
      socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
      socket.getInputStream().readAllBytes();
    } catch (IOException closed) {
      // The host hangs up as soon as it has read that.
    }
  }

  @Test
  public void sendsPlainHttpToAPrivateAddressOnlyWithConsent() {
    call("forget", Json.of());
    boot(new OkHttpClient.Builder().dns(name -> List.of(InetAddress.getByName("127.0.0.1"))));
    Json config = Json.of("baseUrl", "http://desk.lan:" + server.getPort() + "/");
    Json info = Json.of("method", "GET", "path", "info");
    call("configure", config);
    assertEquals("cleartext", call("request", info).string("failure"));
    call("configure", config.put("allowCleartext", true));
    assertEquals(200, call("request", info).number("status", 0));
    assertEquals(1, requests.size());
  }

  @Test
  public void namesAnUnknownHostAndARefusedPort() {
    Json info = Json.of("method", "GET", "path", "info");
    server.close();
    assertEquals("refused", call("request", info).string("failure"));
    boot(
        new OkHttpClient.Builder()
            .dns(
                name -> {
                  throw new UnknownHostException(name);
                }));
    configure("https://nowhere.invalid/");
    assertEquals("dns", call("request", info).string("failure"));
  }
}
