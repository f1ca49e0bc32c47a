package dev.sunstone.app.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Stands before one of Avatica's JDBC objects, and gives what the specification asks and Avatica
 * lacks: SQLStates, {@code getObject} with a class, exact times, and an error for a number that
 * does not fit.
 */
final class Conformance implements InvocationHandler {
  private static final ImmutableSet<Class<?>> WRAPPED =
      ImmutableSet.of(
          Statement.class, PreparedStatement.class, ResultSet.class, DatabaseMetaData.class);

  private static final ImmutableSet<String> WHOLE_NUMBER_GETTERS =
      ImmutableSet.of("getByte", "getShort", "getInt", "getLong");

  private final Object plain;
  private final @Nullable Object parent;

  /** The result that was last given out, so that asking again gives the same object. */
  private volatile Map.@Nullable Entry<Object, Object> child;

  private Conformance(Object plain, @Nullable Object parent) {
    this.plain = plain;
    this.parent = parent;
  }

  static Connection of(Connection plain) {
    return (Connection) wrap(Connection.class, plain, null);
  }

  private static Object wrap(Class<?> type, Object plain, @Nullable Object parent) {
    return Proxy.newProxyInstance(
        Conformance.class.getClassLoader(), new Class<?>[] {type}, new Conformance(plain, parent));
  }

  @Override
  public @Nullable Object invoke(
      Object proxy, java.lang.reflect.Method method, Object @Nullable [] given) throws Throwable {
    Object[] arguments = given == null ? new Object[0] : given;
    if (method.getName().equals("equals")) {
      return proxy == arguments[0];
    }
    if (method.getName().equals("unwrap") && ((Class<?>) arguments[0]).isInstance(proxy)) {
      return proxy;
    }
    try {
      if (plain instanceof ResultSet rows
          && method.getName().equals("getObject")
          && arguments.length == 2
          && arguments[1] instanceof Class<?> type) {
        return CellClasses.read(rows, column(rows, arguments[0]), type);
      }
      if (plain instanceof ResultSet rows && TimeCells.GETTERS.contains(method.getName())) {
        int column = column(rows, arguments[0]);
        if (TimeCells.holds(rows, column)) {
          return TimeCells.get(method.getName(), rows.getObject(column), zone(arguments));
        }
      }
      if (plain instanceof PreparedStatement statement
          && method.getName().matches("setTimestamp|setObject")
          && arguments[1] instanceof Timestamp stamp) {
        statement.setObject((Integer) arguments[0], TimeCells.local(stamp, zone(arguments)));
        return null;
      }
      if (plain instanceof ResultSet rows && WHOLE_NUMBER_GETTERS.contains(method.getName())) {
        CellClasses.requireFit(rows, column(rows, arguments[0]), method.getReturnType());
      }
      return seenFrom(proxy, method.getReturnType(), method.invoke(plain, arguments));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause
          ? SqlStates.stated(cause)
          : requireNonNull(e.getCause());
    } catch (SQLException | RuntimeException e) {
      throw SqlStates.stated(e);
    }
  }

  private static TimeZone zone(Object[] arguments) {
    return arguments[arguments.length - 1] instanceof Calendar calendar
        ? calendar.getTimeZone()
        : TimeZone.getDefault();
  }

  private static int column(ResultSet rows, Object labelOrIndex) throws SQLException {
    return labelOrIndex instanceof String label ? rows.findColumn(label) : (Integer) labelOrIndex;
  }

  private @Nullable Object seenFrom(Object proxy, Class<?> type, @Nullable Object result) {
    if (result != null
        && (type == Connection.class || (type == Statement.class && plain instanceof ResultSet))) {
      return type.isInstance(parent) ? parent : null;
    }
    if (result == null || !WRAPPED.contains(type)) {
      return result;
    }
    Map.Entry<Object, Object> known = child;
    if (known == null || !known.getKey().equals(result)) {
      known = Map.entry(result, wrap(type, result, proxy));
      child = known;
    }
    return known.getValue();
  }
}
