import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Random;

/**
 * {@code Activity OUT COUNT}: a code host's public events, as such archives have them: compact, 2
 * to 20 KB each, with many links that repeat a name, and with long texts full of escapes.
 */
public final class Activity {
  private static final String API = "https://api.example.com/";
  private static final String[] USER_LINKS =
      "followers following gists starred subscriptions orgs repos events received_events"
          .split(" ");
  private static final String[] REPO_LINKS =
      ("forks keys collaborators teams hooks issue_events events assignees branches tags blobs"
              + " git_tags git_refs trees statuses languages stargazers contributors subscribers"
              + " subscription commits git_commits comments contents compare merges archive downloads"
              + " issues pulls milestones notifications labels releases deployments")
          .split(" ");
  private static final String[] MARKS = {
    "\\r\\n",
    "\\r\\n\\r\\n",
    "\\n- ",
    "\\n\\t",
    "\\\"",
    "\\u003cli\\u003e",
    "\\u003c/a\\u003e\\n",
    " \\u0026 ",
    "C:\\\\",
    " — ",
    "修正",
    " 🎉 "
  };

  private final Random random = new Random(23);
  private final StringBuilder json = new StringBuilder();

  private Activity() {}

  public static void main(String[] args) throws IOException {
    Activity activity = new Activity();
    try (OutputStream out = Output.open(args[0])) {
      for (long number = 0; number < Long.parseLong(args[1]); number++) {
        out.write(activity.event(number).getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  private String event(long number) {
    String user = name();
    String repo = name() + "/" + name();
    int kind = random.nextInt(10);
    String type = kind < 4 ? "Push" : kind < 8 ? "IssueComment" : "PullRequest";
    json.setLength(0);
    json.append("{\"id\":\"").append(40_000_000_000L + 7 * number + random.nextInt(7));
    json.append("\",\"type\":\"").append(type).append("Event\",\"actor\":");
    user(user);
    json.append(",\"repo\":{\"name\":\"").append(repo).append("\",\"url\":\"" + API).append(repo);
    json.append("\"},\"payload\":{");
    if (kind < 4) {
      commits(user, repo);
    } else {
      json.append("\"action\":\"created\",\"number\":").append(random.nextInt(9000));
      json.append(",\"title\":");
      text(8);
      json.append(",\"user\":");
      user(name());
      json.append(",\"labels\":[],\"locked\":false,\"assignee\":null,\"body\":");
      text(100 + (int) (Math.pow(random.nextDouble(), 3) * 1100));
      for (String side : kind < 8 ? new String[0] : new String[] {"head", "base"}) {
        json.append(",\"").append(side).append("\":");
        repository(repo);
      }
    }
    json.append("},\"public\":true,\"created_at\":\"");
    return json.append(Instant.ofEpochSecond(1_750_000_000L + number / 50))
        .append("\"}\n")
        .toString();
  }

  private void commits(String user, String repo) {
    json.append("\"ref\":\"refs/heads/main\",\"commits\":[");
    for (int commit = 0, commits = 4 + random.nextInt(4); commit < commits; commit++) {
      byte[] hash = new byte[20];
      random.nextBytes(hash);
      String sha = HexFormat.of().formatHex(hash);
      json.append(commit > 0 ? "," : "").append("{\"sha\":\"").append(sha);
      json.append("\",\"author\":{\"email\":\"").append(user).append("@example.com\",\"name\":\"");
      json.append(user).append("\"},\"message\":");
      text(5 + random.nextInt(25));
      json.append(",\"distinct\":true,\"url\":\"" + API).append(repo).append("/commits/");
      json.append(sha).append("\"}");
    }
    json.append(']');
  }

  private void user(String login) {
    json.append("{\"login\":\"").append(login).append("\",\"id\":").append(login.hashCode() >>> 5);
    links(USER_LINKS, "users/" + login);
    json.append(",\"type\":\"User\",\"site_admin\":false}");
  }

  private void repository(String repo) {
    json.append("{\"full_name\":\"").append(repo).append("\",\"private\":false,\"owner\":");
    user(repo.substring(0, repo.indexOf('/')));
    links(REPO_LINKS, "repos/" + repo);
    json.append(",\"size\":").append(repo.hashCode() >>> 15).append(",\"archived\":false}");
  }

  private void links(String[] kinds, String path) {
    for (String kind : kinds) {
      json.append(",\"").append(kind).append("_url\":\"" + API).append(path);
      json.append('/').append(kind).append('"');
    }
  }

  private void text(int words) {
    json.append('"');
    for (int word = 0; word < words; word++) {
      json.append(Words.next(random));
      json.append(random.nextInt(7) == 0 ? MARKS[random.nextInt(MARKS.length)] : " ");
    }
    json.append('"');
  }

  private String name() {
    return Words.next(random) + "-" + Words.next(random);
  }
}
