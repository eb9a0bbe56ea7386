// The part of Java's library, and of the evaluation API, that a heuristic may use. It is translated
// along with the heuristic, a method at a time as each is called.
//
// This is not quite Java. An instance method names its object as its first parameter. `T` is the
// type of the first argument's items, even a primitive one. `Shown` takes any value as text. A
// `native` method is an operation of Rhai's, which read/natives.rs finds by its name.

class AIBoard {
    native int getSize(AIBoard board);
    native boolean getMovesWhite(AIBoard board);
    native Piece[][] getBoard(AIBoard board);
    native int getRows(AIBoard board);
    native int getColumns(AIBoard board);
    native int mobility(AIBoard board, boolean white);
    native int targetsInRow(AIBoard board, boolean white, int row);

    boolean[][] targets(AIBoard board, boolean white) {
        boolean[][] grid = new boolean[board.getRows()][board.getColumns()];
        for (int row = 0; row < board.getRows(); row++) {
            int bits = board.targetsInRow(white, row);
            for (int col = 0; bits != 0; col++, bits >>= 1) grid[row][col] = (bits & 1) == 1;
        }
        return grid;
    }
}

class Piece {
    static final boolean WHITE = true, BLACK = false;
}

class Judge {
    static native void updateLog(Shown text);
    static native int getBoardSize();
    static native int getRows();
    static native int getColumns();
}

class System {
    static native String lineSeparator();

    static <T> void arraycopy(T[] source, int from, T[] target, int to, int count) {
        if (from < 0 || to < 0 || count < 0
                || count > source.length - from || count > target.length - to) {
            throw new ArrayIndexOutOfBoundsException();
        }
        // The two may be one array.
        if (from < to) {
            for (int i = count - 1; i >= 0; i--) target[to + i] = source[from + i];
        } else {
            for (int i = 0; i < count; i++) target[to + i] = source[from + i];
        }
    }

    // System.err too.
    class out {
        static native void print(Shown text);
        static native void println(Shown text);
        static native void println();
    }
}

// StrictMath too.
class Math {
    static final double PI = 3.141592653589793, E = 2.718281828459045;

    static native int abs(int x);
    static native float abs(float x);
    static native double abs(double x);
    static native int min(int a, int b);
    static native int max(int a, int b);
    static native long min(long a, long b);
    static native long max(long a, long b);
    static native double pow(double x, double y);
    static native double sqrt(double x);
    static native double floor(double x);
    static native double ceil(double x);
    static native double exp(double x);
    static native double log(double x);
    static native double log10(double x);
    static native double hypot(double x, double y);
    static native double sin(double x);
    static native double cos(double x);
    static native double tan(double x);
    static native double asin(double x);
    static native double acos(double x);
    static native double atan(double x);
    static native double atan2(double y, double x);
    static native double sinh(double x);
    static native double cosh(double x);
    static native double tanh(double x);

    static long abs(long x) { return x < 0 ? -x : x; }
    static float min(float a, float b) { return (float) min((double) a, b); }
    static float max(float a, float b) { return (float) max((double) a, b); }
    static double min(double a, double b) { return -max(-a, -b); }
    static float signum(float x) { return (float) signum((double) x); }
    static double signum(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
    static double toRadians(double degrees) { return degrees * 0.017453292519943295; }
    static double toDegrees(double radians) { return radians * 57.29577951308232; }
    static int round(float x) { return (int) nearest(x); }
    static long round(double x) { return (long) nearest(x); }
    static int floorDiv(int a, int b) { return (int) floorDiv((long) a, b); }
    static int floorMod(int a, int b) { return (int) floorMod((long) a, b); }
    static int floorMod(long a, int b) { return (int) floorMod(a, (long) b); }
    static long floorDiv(long a, long b) { return a % b != 0 && a < 0 != b < 0 ? a / b - 1 : a / b; }
    static long floorMod(long a, long b) { return a % b != 0 && a < 0 != b < 0 ? a % b + b : a % b; }

    static double max(double a, double b) {
        if (a == 0 && b == 0) return a + b;
        return a > b || Double.isNaN(a) ? a : b;
    }

    static double nearest(double x) {
        double below = floor(x);
        return x - below >= 0.5 ? below + 1 : below;
    }

    static double rint(double x) {
        // From here on a double has no fraction, so the sum rounds to even.
        double whole = 4503599627370496.0;
        return abs(x) < whole ? (abs(x) + whole - whole) * signum(x) : x;
    }
}

class Integer {
    static final int MAX_VALUE = 2147483647, MIN_VALUE = -2147483648;

    static native Integer valueOf(int x);
    static native String toString(int x);
    static native int min(int a, int b);
    static native int max(int a, int b);
    native int intValue(Integer x);
    native long longValue(Integer x);
    native float floatValue(Integer x);
    native double doubleValue(Integer x);

    static int signum(int x) { return compare(x, 0); }
    static int compare(int a, int b) { return a < b ? -1 : a > b ? 1 : 0; }
    static int bitCount(int x) { return Long.bitCount(x & 0xFFFFFFFFL); }
    int compareTo(Integer a, Integer b) { return compare(a, b); }

    boolean equals(Integer a, Integer b) {
        int value = a;
        return b != null && value == b;
    }

    static int numberOfTrailingZeros(int x) {
        return Long.numberOfTrailingZeros(x | 0x100000000L);
    }
}

class Long {
    static final long MAX_VALUE = 9223372036854775807L, MIN_VALUE = -9223372036854775808L;

    static native Long valueOf(long x);
    static native String toString(long x);
    native int intValue(Long x);
    native long longValue(Long x);
    native double doubleValue(Long x);

    static int signum(long x) { return compare(x, 0); }
    static int compare(long a, long b) { return a < b ? -1 : a > b ? 1 : 0; }
    static int numberOfTrailingZeros(long x) { return bitCount(~x & (x - 1)); }

    static int bitCount(long x) {
        int count = 0;
        for (; x != 0; x &= x - 1) count++;
        return count;
    }
}

class Double {
    static final double MAX_VALUE = 1.7976931348623157e308, MIN_VALUE = 4.9e-324;
    static final double POSITIVE_INFINITY = 1.0 / 0.0, NEGATIVE_INFINITY = -1.0 / 0.0, NaN = 0.0 / 0.0;

    static native Double valueOf(double x);
    static native String toString(double x);
    static native boolean isNaN(double x);
    static native boolean isInfinite(double x);
    static native boolean isFinite(double x);
    native int intValue(Double x);
    native long longValue(Double x);
    native float floatValue(Double x);
    native double doubleValue(Double x);

    static int compare(double a, double b) {
        if (isNaN(a) || isNaN(b)) return Boolean.compare(isNaN(a), isNaN(b));
        if (a == 0 && b == 0) return compare(1 / a, 1 / b);
        return a < b ? -1 : a > b ? 1 : 0;
    }
}

class Float {
    static final float MAX_VALUE = 3.4028235e38f, MIN_VALUE = 1.4e-45f;
    static final float POSITIVE_INFINITY = 1f / 0f, NEGATIVE_INFINITY = -1f / 0f, NaN = 0f / 0f;

    static native Float valueOf(float x);
    static native String toString(float x);
    static native boolean isNaN(float x);
    static native boolean isInfinite(float x);
    native int intValue(Float x);
    native float floatValue(Float x);
    native double doubleValue(Float x);

    static int compare(float a, float b) { return Double.compare(a, b); }
}

class Short {
    static final short MAX_VALUE = 32767, MIN_VALUE = -32768;
}

class Byte {
    static final byte MAX_VALUE = 127, MIN_VALUE = -128;
}

class Character {
    native char charValue(Character x);
}

class Boolean {
    static final boolean TRUE = true, FALSE = false;

    static native Boolean valueOf(boolean x);
    static native String toString(boolean x);
    native boolean booleanValue(Boolean x);

    static int compare(boolean a, boolean b) { return a == b ? 0 : a ? 1 : -1; }
}

class String {
    static native String valueOf(Shown value);
}

class StringBuilder {
    native void append(StringBuilder parts, Shown part);

    String toString(StringBuilder parts) {
        String text = "";
        for (String part : parts) text += part;
        return text;
    }
}

class Arrays {
    static native <T> void sort(T[] array);
    static native <T> String toString(T[] array);
    static native <T> String deepToString(T[] array);

    <T> T[] clone(T[] array) { return copyOf(array, array.length); }

    static <T> void fill(T[] array, T value) {
        for (int i = 0; i < array.length; i++) array[i] = value;
    }

    static <T> void fill(T[] array, int from, int to, T value) {
        if (from > to) throw new IllegalArgumentException();
        if (from < 0 || to > array.length) throw new ArrayIndexOutOfBoundsException();
        for (int i = from; i < to; i++) array[i] = value;
    }

    static <T> T[] copyOf(T[] array, int length) {
        T[] copy = new T[length];
        for (int i = 0; i < Math.min(length, array.length); i++) copy[i] = array[i];
        return copy;
    }
}

// What lists, queues, stacks and sets share.
class Collection {
    native <T> int size(Collection<T> list);
    native <T> boolean isEmpty(Collection<T> list);
    native <T> boolean contains(Collection<T> list, T item);
    native <T> int indexOf(Collection<T> list, T item);
    native <T> void add(Collection<T> list, T item);
    native <T> void clear(Collection<T> list);
    native <T> void insertUnchecked(Collection<T> list, int index, T item);
    native <T> T removeUnchecked(Collection<T> list, int index);
    native <T> T get(Collection<T> list, int index);

    <T> void addAll(Collection<T> list, Collection<T> more) {
        int count = more.size();
        for (int i = 0; i < count; i++) list.add(more.get(i));
    }

    <T> boolean remove(Collection<T> list, T item) {
        int index = list.indexOf(item);
        if (index >= 0) list.removeUnchecked(index);
        return index >= 0;
    }

    // new ArrayList<>(capacity)
    static void checkCapacity(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException();
    }

    // new StringBuilder(capacity)
    static void checkTextCapacity(int capacity) {
        if (capacity < 0) throw new NegativeArraySizeException();
    }

    // new ArrayList<>(list)
    static <T> ArrayList<T> copy(Collection<T> list) {
        ArrayList<T> copy = new ArrayList<T>();
        for (T item : list) copy.add(item);
        return copy;
    }
}

class Queue {
    native <T> void offer(Queue<T> list, T item);
    native <T> void addLast(Queue<T> list, T item);
    native <T> void offerLast(Queue<T> list, T item);

    <T> void addFirst(Queue<T> list, T item) { list.insertUnchecked(0, item); }
    <T> void push(Queue<T> list, T item) { list.insertUnchecked(0, item); }
    <T> T peek(Queue<T> list) { return list.isEmpty() ? null : list.get(0); }
    <T> T poll(Queue<T> list) { return list.isEmpty() ? null : list.removeUnchecked(0); }
    <T> T peekFirst(Queue<T> list) { return list.peek(); }
    <T> T pollFirst(Queue<T> list) { return list.poll(); }
    <T> T peekLast(Queue<T> list) { return list.isEmpty() ? null : list.getLast(); }
    <T> T pollLast(Queue<T> list) { return list.isEmpty() ? null : list.removeLast(); }
    <T> void offerFirst(Queue<T> list, T item) { list.insertUnchecked(0, item); }
    <T> T pop(Queue<T> list) { return list.removeFirst(); }
    <T> T removeFirst(Queue<T> list) { return list.removeUnchecked(list.first()); }
    <T> T remove(Queue<T> list) { return list.removeFirst(); }
    <T> T getFirst(Queue<T> list) { return list.get(list.first()); }
    <T> T getLast(Queue<T> list) { return list.get(list.last()); }
    <T> T removeLast(Queue<T> list) { return list.removeUnchecked(list.last()); }

    <T> int last(Queue<T> list) { return list.first() + list.size() - 1; }

    <T> int first(Queue<T> list) {
        if (list.isEmpty()) throw new NoSuchElementException();
        return 0;
    }
}

// Only these can be an ArrayDeque, whose `add` rejects null.
class Deque {
    <T> void addAll(Deque<T> deque, Collection<T> more) {
        int count = more.size();
        for (int i = 0; i < count; i++) deque.add(more.get(i));
    }

    // new ArrayDeque<>(list)
    static <T> ArrayDeque<T> copy(Collection<T> list) {
        ArrayDeque<T> copy = new ArrayDeque<T>();
        for (T item : list) copy.add(item);
        return copy;
    }
}

class List {
    native <T> T set(List<T> list, int index, T item);

    <T> void add(List<T> list, int index, T item) {
        if (index < 0 || index > list.size()) throw new IndexOutOfBoundsException();
        list.insertUnchecked(index, item);
    }

    <T> T remove(List<T> list, int index) {
        if (index < 0 || index >= list.size()) throw new IndexOutOfBoundsException();
        return list.removeUnchecked(index);
    }
}

class Stack {
    native <T> void push(Stack<T> list, T item);
    native <T> boolean empty(Stack<T> list);

    <T> T peek(Stack<T> list) { return list.get(list.top()); }
    <T> T pop(Stack<T> list) { return list.removeUnchecked(list.top()); }

    <T> int top(Stack<T> list) {
        if (list.isEmpty()) throw new EmptyStackException();
        return list.size() - 1;
    }
}

class Set {
    <T> boolean add(Set<T> set, T item) {
        if (set.contains(item)) return false;
        set.insertUnchecked(set.size(), item);
        return true;
    }

    <T> void addAll(Set<T> set, Collection<T> more) {
        for (T item : more) set.add(item);
    }
}

class Collections {
    static native <T> void sort(List<T> list);
    static native <T> void reverse(List<T> list);
    static native <T> void sortUnchecked(List<T> list);
    static native <T> void sortUnchecked(T[] array);

    // These stand in for `sort` where an item may be null.
    static <T> void sortNullable(List<T> list) {
        if (list.size() < 2) return;
        for (T item : list) if (item == null) throw new NullPointerException();
        sortUnchecked(list);
    }

    static <T> void sortNullable(T[] array) {
        if (array.length < 2) return;
        for (T item : array) if (item == null) throw new NullPointerException();
        sortUnchecked(array);
    }

    static <T> T max(Queue<T> list) {
        T most = list.getLast();
        for (T item : list) most = Math.max(most, item);
        return most;
    }

    static <T> T min(Queue<T> list) {
        T least = list.getLast();
        for (T item : list) least = Math.min(least, item);
        return least;
    }
}
