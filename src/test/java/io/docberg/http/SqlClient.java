package io.docberg.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** A client of one server. */
record SqlClient(URI url, String token) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static String form(String sql) {
    return "query=" + URLEncoder.encode(sql, UTF_8);
  }

  static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  HttpRequest.Builder request() {
    return HttpRequest.newBuilder(url).header("Authorization", "Bearer " + token);
  }

  CompletableFuture<HttpResponse<String>> start(String sql) {
    return send(request().POST(HttpRequest.BodyPublishers.ofString(form(sql))));
  }

  /** The status, a space and the body. */
  String run(String sql) {
    return post(form(sql));
  }

  String post(String body) {
    return answer(send(request().POST(HttpRequest.BodyPublishers.ofString(body))));
  }

  String get(String path) {
    return answer(send(HttpRequest.newBuilder(url.resolve(path))));
  }

  static String answer(CompletableFuture<HttpResponse<String>> response) {
    return response.join().statusCode() + " " + response.join().body().strip();
  }

  /** Sends a request, and leaves it to the caller to read the answer or to go away. */
  Socket open(String sql) throws IOException {
    String head = "POST %s HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n";
    return write(head.formatted(url.getPath(), token, form(sql).length()) + form(sql));
  }

  Socket write(String bytes) throws IOException {
    Socket socket = new Socket(url.getHost(), url.getPort());
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write(bytes.getBytes(UTF_8));
    return socket;
  }
}
