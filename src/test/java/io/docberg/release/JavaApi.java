package io.docberg.release;

import io.docberg.job.alter.Alter;
import io.docberg.job.command.ReadOptions;
import io.docberg.job.command.StorageOptions;
import io.docberg.job.export.Export;
import io.docberg.job.export.ExportCommand;
import io.docberg.job.flatten.Flatten;
import io.docberg.job.flatten.FlattenCommand;
import io.docberg.job.history.PastLoad;
import io.docberg.job.join.Join;
import io.docberg.job.join.JoinCommand;
import io.docberg.job.load.Load;
import io.docberg.job.load.LoadOptions;
import io.docberg.job.load.NamespaceLoad;
import io.docberg.job.load.tabular.CsvOptions;
import io.docberg.job.maintain.Maintain;
import io.docberg.job.profile.Profile;
import io.docberg.job.push.Push;
import io.docberg.job.query.Query;
import io.docberg.job.register.Register;
import io.docberg.job.register.RegisterCommand;
import io.docberg.job.scan.ScanOptions;
import io.docberg.job.split.FolderSplit;
import io.docberg.job.split.SplitCommand;
import io.docberg.job.split.TableSplit;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Java API as lines of text. Its types are the entry classes, the options, and whatever their
 * signatures, constructors and components lead to. Its members are those that need no other type.
 */
final class JavaApi {
  private static final Pattern OURS = Pattern.compile("io\\.docberg(\\.[a-z]+)+\\.[A-Z][\\w$]*");

  private static final List<Class<?>> ENTRIES =
      List.of(
          Load.class,
          NamespaceLoad.class,
          PastLoad.class,
          Export.class,
          Register.class,
          TableSplit.class,
          FolderSplit.class,
          Join.class,
          Profile.class,
          Flatten.class,
          Push.class,
          Query.class,
          Alter.class,
          Maintain.class,
          LoadOptions.class,
          ReadOptions.class,
          StorageOptions.class,
          CsvOptions.class,
          ScanOptions.class,
          ExportCommand.class,
          RegisterCommand.class,
          SplitCommand.class,
          JoinCommand.class,
          FlattenCommand.class);

  private static final List<String> NAMED_IN_SETTINGS =
      List.of(
          "io.docberg.cli.Main",
          "io.docberg.sql.DocbergExtensions",
          "io.docberg.job.session.SqliteCatalog");

  private final Set<Class<?>> types = new HashSet<>();

  private JavaApi() {}

  static Set<String> lines() {
    JavaApi api = new JavaApi();
    ENTRIES.forEach(api::reach);
    ENTRIES.stream().flatMap(JavaApi::members).flatMap(JavaApi::typesIn).forEach(api::reach);
    NAMED_IN_SETTINGS.forEach(name -> api.types.add(load(name)));
    Set<String> lines = new TreeSet<>();
    for (Class<?> type : api.types) {
      lines.add(type.toGenericString());
      parents(type)
          .filter(parent -> typesIn(parent.getTypeName()).allMatch(api.types::contains))
          .forEach(parent -> lines.add(type.getName() + " is a " + parent.getTypeName()));
      members(type)
          .filter(member -> typesIn(member).allMatch(api.types::contains))
          .forEach(lines::add);
      if (type.isInterface() && !type.isSealed()) {
        // One line, since a further abstract method would break those who implement it.
        lines.add(type.getName() + " asks for " + abstractMethods(type));
      }
    }
    return lines;
  }

  private void reach(Class<?> type) {
    if (types.add(type)) {
      Arrays.stream(type.getConstructors())
          .flatMap(one -> typesIn(one.toGenericString()))
          .forEach(this::reach);
      if (type.isSealed() && type.isInterface()) {
        Arrays.stream(type.getPermittedSubclasses()).forEach(this::reach);
      }
    }
  }

  private static Stream<Type> parents(Class<?> type) {
    return Stream.concat(
        Arrays.stream(type.getGenericInterfaces()),
        Arrays.stream(type.getInterfaces()).flatMap(JavaApi::parents));
  }

  /**
   * A method that is inherited from one of our types is called like the type's own, and so listed.
   */
  private static Stream<String> members(Class<?> type) {
    return Stream.<Member[]>of(
            type.getDeclaredConstructors(), type.getMethods(), type.getDeclaredFields())
        .flatMap(Arrays::stream)
        .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
        .filter(member -> member.getDeclaringClass().getName().startsWith("io.docberg."))
        .filter(member -> !Set.of("equals", "hashCode", "toString").contains(member.getName()))
        .map(member -> signature(member, type))
        .map(
            line ->
                line.replaceAll(
                    "\\b(public|final|synchronized) |java\\.(lang|util)\\.(?=[A-Z])", ""));
  }

  private static String signature(Member member, Class<?> type) {
    if (member instanceof Field field) {
      return field.toGenericString();
    }
    String name = "." + member.getName() + "(";
    String line =
        ((Executable) member)
            .toGenericString()
            .replace(member.getDeclaringClass().getName() + name, type.getName() + name);
    return type.isInterface() ? line : line.replace("default ", "");
  }

  private static List<String> abstractMethods(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .map(Method::getName)
        .sorted()
        .toList();
  }

  private static Stream<Class<?>> typesIn(String signature) {
    return OURS.matcher(signature).results().map(MatchResult::group).map(JavaApi::load);
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new AssertionError(name + " is gone", e);
    }
  }
}
