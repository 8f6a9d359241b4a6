package io.docberg.http;

import com.google.common.net.HostAndPort;
import io.docberg.error.DocbergException;
import io.docberg.job.command.Result;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/**
 * Listens for requests, one to a connection. It runs on Spark's Netty, since the JDK's server does
 * not tell that a client has gone until something is written to it.
 */
final class SqlServer implements AutoCloseable {
  @SuppressWarnings("deprecation") // Its successor is not in Spark 3.5's Netty.
  private final EventLoopGroup network = new io.netty.channel.nio.NioEventLoopGroup(1);

  private final RunningRequests running;
  private final Channel listener;
  private final String url;

  /**
   * Starts to listen.
   *
   * @param log is given a line for each request for SQL
   */
  SqlServer(
      SparkSession spark,
      InetSocketAddress address,
      AccessToken token,
      ServerLimits limits,
      Consumer<Result> log) {
    this.running = new RunningRequests(spark, limits);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(network)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel client) {
                    Reply reply = new Reply(client, limits.timeout(), log);
                    var reader = new RequestReader(token, running, reply, limits.timeout());
                    client.pipeline().addLast(new HttpServerCodec(), reader);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopNetwork();
      throw DocbergException.other(
          bound.cause(),
          "Cannot listen on %s: %s. Choose another --host or --port.",
          HostAndPort.fromParts(address.getHostString(), address.getPort()),
          DocbergException.rootCause(bound.cause()));
    }

    this.listener = bound.channel();
    int port = ((InetSocketAddress) listener.localAddress()).getPort();
    this.url =
        "http://" + HostAndPort.fromParts(address.getHostString(), port) + RequestReader.EXECUTE;
  }

  /** Where SQL is sent. */
  String url() {
    return url;
  }

  /**
   * Takes no more requests, lets the running ones finish within the grace, and cancels the rest.
   */
  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    running.close();
    stopNetwork();
  }

  private void stopNetwork() {
    network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }
}
