package io.docberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.MinIOContainer;
import org.testcontainers.utility.DockerImageName;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/**
 * A real MinIO on loopback: the {@code minio} program if it is on PATH, else a container if this
 * machine runs Docker. With neither, the test is skipped.
 */
public final class MinioServer implements AutoCloseable {
  public static final String REGION = "us-east-1";
  private static final String IMAGE = "quay.io/minio/minio:RELEASE.2025-01-20T14-49-07Z";
  private static final Map<String, String> QUIET =
      Map.of("MINIO_UPDATE", "off", "MINIO_BROWSER", "off");

  private static MinioServer shared;

  private final int port = Processes.freePort();
  private final String accessKey;
  private final String secretKey;
  private final S3Client client;
  private final Path home = Processes.scratchFolder("minio");
  private Runnable stop;

  private MinioServer(String accessKey, String secretKey) {
    this.accessKey = accessKey;
    this.secretKey = secretKey;
    this.client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.of(REGION))
            .credentialsProvider(credentials())
            .forcePathStyle(true)
            .httpClientBuilder(ApacheHttpClient.builder())
            .build();
    this.stop = Prerequisites.onPath("minio").map(this::runProgram).orElseGet(this::runContainer);
  }

  /** The server that tests share, each with buckets of its own. Do not close it. */
  public static synchronized MinioServer shared() {
    if (shared == null) {
      shared = start("shared-access-key", "shared-secret-key");
    }
    return shared;
  }

  /** A further, empty server. MinIO wants 3 characters of an access key and 8 of a secret one. */
  public static MinioServer start(String accessKey, String secretKey) {
    return new MinioServer(accessKey, secretKey);
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  public String accessKey() {
    return accessKey;
  }

  public String secretKey() {
    return secretKey;
  }

  public S3Client client() {
    return client;
  }

  /** The Spark properties that point {@code s3a://} at this server, with its keys. */
  public Map<String, String> sparkProperties() {
    return Map.of(
        "spark.hadoop.fs.s3a.endpoint",
        endpoint(),
        "spark.hadoop.fs.s3a.endpoint.region",
        REGION,
        "spark.hadoop.fs.s3a.path.style.access",
        "true",
        "spark.hadoop.fs.s3a.access.key",
        accessKey,
        "spark.hadoop.fs.s3a.secret.key",
        secretKey,
        "spark.hadoop.fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
  }

  /** Creates a bucket unless it exists. */
  public MinioServer createBucket(String bucket) {
    if (client.listBuckets().buckets().stream().noneMatch(other -> other.name().equals(bucket))) {
      client.createBucket(request -> request.bucket(bucket));
    }
    return this;
  }

  public void put(String bucket, String key, byte[] content) {
    client.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromBytes(content));
  }

  public void put(String bucket, String key, String content) {
    put(bucket, key, content.getBytes(UTF_8));
  }

  public byte[] get(String bucket, String key) {
    return client.getObjectAsBytes(request -> request.bucket(bucket).key(key)).asByteArray();
  }

  /** The keys that start with a prefix, in order. */
  public List<String> list(String bucket, String prefix) {
    return client
        .listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix))
        .contents()
        .stream()
        .map(S3Object::key)
        .toList();
  }

  /** Keys with a session token, for an hour, that reach only the objects under a prefix. */
  public Credentials temporaryKeys(String bucket, String prefix) {
    String policy =
        """
        {"Version": "2012-10-17", "Statement": [
          {"Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::%1$s/%2$s*"},
          {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "arn:aws:s3:::%1$s",
           "Condition": {"StringLike": {"s3:prefix": "%2$s*"}}}]}"""
            .formatted(bucket, prefix);
    try (StsClient sts =
        StsClient.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.of(REGION))
            .credentialsProvider(credentials())
            .httpClientBuilder(ApacheHttpClient.builder())
            .build()) {
      return sts.assumeRole(request -> request.policy(policy).durationSeconds(3600)).credentials();
    }
  }

  /** A URL to which anyone may PUT this object for a while. */
  public URI presignPut(String bucket, String key, Duration validity) {
    try (S3Presigner presigner =
        S3Presigner.builder()
            .endpointOverride(URI.create(endpoint()))
            .region(Region.of(REGION))
            .credentialsProvider(credentials())
            .serviceConfiguration(S3Configuration.builder().pathStyleAccessEnabled(true).build())
            .build()) {
      return URI.create(
          presigner
              .presignPutObject(
                  request ->
                      request
                          .signatureDuration(validity)
                          .putObjectRequest(put -> put.bucket(bucket).key(key)))
              .url()
              .toString());
    }
  }

  /** Kills the server, and starts it again on the same port and files after {@code meanwhile}. */
  public void interrupt(Runnable meanwhile) {
    Path minio =
        Prerequisites.onPath("minio")
            .orElseThrow(() -> Prerequisites.missing("the minio program on PATH"));
    stop.run();
    meanwhile.run();
    stop = runProgram(minio);
  }

  @Override
  public void close() {
    client.close();
    stop.run();
  }

  private StaticCredentialsProvider credentials() {
    return StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey));
  }

  private Runnable runProgram(Path minio) {
    Processes.Launch launch =
        Processes.command(minio, "server", "data", "--address", "127.0.0.1:" + port)
            .in(home)
            .env("HOME", home)
            .env("MINIO_ROOT_USER", accessKey)
            .env("MINIO_ROOT_PASSWORD", secretKey);
    QUIET.forEach(launch::env);
    return launch.start().awaitPort(port).awaitThat("MinIO to answer", this::answers)::kill;
  }

  private boolean answers() {
    try {
      return client.listBuckets().sdkHttpResponse().isSuccessful();
    } catch (SdkException e) {
      return false;
    }
  }

  private Runnable runContainer() {
    boolean localEngine =
        System.getenv().getOrDefault("DOCKER_HOST", "unix:").startsWith("unix:")
            && Stream.of(
                    Path.of("/var/run/docker.sock"),
                    Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"))
                .anyMatch(Files::exists);
    if (!localEngine || !DockerClientFactory.instance().isDockerAvailable()) {
      throw Prerequisites.missing("the minio program on PATH, or a Docker engine");
    }
    PortBinding loopback =
        new PortBinding(Ports.Binding.bindIpAndPort("127.0.0.1", port), ExposedPort.tcp(9000));
    MinIOContainer container =
        new MinIOContainer(DockerImageName.parse(IMAGE).asCompatibleSubstituteFor("minio/minio"))
            .withUserName(accessKey)
            .withPassword(secretKey)
            .withEnv(QUIET);
    container.withExposedPorts(9000);
    container.withCreateContainerCmdModifier(
        create -> create.getHostConfig().withPortBindings(loopback));
    container.start();
    return container::stop;
  }
}
