package plylab;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles each file that it is given, alone, and runs none of them. For each it prints a line
 * `error OFFSET MESSAGE` for every error, and then `done`, or `failed WHY` if javac broke down.
 * With -DanyPackage=true, a file need not be in the package of the API's classes.
 */
public class Check {
    /** javac recurses once for each term of a long sum. */
    private static final long STACK_BYTES = 256L << 20;
    /** With no source path, javac would take this folder's sources for part of the entry. */
    private static final List<String> OPTIONS = Arrays.asList(
            "-proc:none", "-implicit:none", "-nowarn", "-Xmaxerrs", "20", "-cp", ".", "-sourcepath", "none");
    private static final String API_PACKAGE = "checkers";
    private static final String[] API_FILES = {"AIBoard.java", "Piece.java", "Judge.java"};
    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?\\*/|//[^\\r\\n]*");
    private static final Pattern PACKAGE = Pattern.compile("\\s*package\\s[\\w.\\s]+;");

    public static void main(String[] files) throws Exception {
        PrintStream out = new PrintStream(System.out, true, "UTF-8");
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        JavaFileManager manager = new Discarding(javac.getStandardFileManager(null, null, null));
        Runnable checkAll = () -> {
            for (String file : files) {
                try {
                    check(javac, manager, file, out);
                    out.println("done");
                } catch (Exception | VirtualMachineError failure) {
                    out.println("failed " + oneLine(failure.toString()));
                }
            }
        };
        new Thread(null, checkAll, "javac", STACK_BYTES).start();
    }

    private static void check(JavaCompiler javac, JavaFileManager manager, String file, PrintStream out)
            throws Exception {
        String text = read(file);
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<Entry> sources = new ArrayList<>();
        if (Boolean.getBoolean("anyPackage")) {
            sources.addAll(apiBeside(text));
        }
        sources.add(new Entry(text));
        boolean compiles = javac.getTask(new StringWriter(), manager, found, OPTIONS, null, sources).call();
        boolean isExplained = false;
        for (Diagnostic<?> each : found.getDiagnostics()) {
            if (each.getKind() == Diagnostic.Kind.ERROR) {
                out.println("error " + each.getPosition() + " " + oneLine(each.getMessage(Locale.ROOT)));
                isExplained = true;
            }
        }
        if (!compiles && !isExplained) {
            throw new IllegalStateException("javac stopped without giving an error");
        }
    }

    /** The API's classes, moved into an entry's package, unless the entry uses them where they are. */
    private static List<Entry> apiBeside(String text) throws Exception {
        String code = COMMENT.matcher(text).replaceAll(" ");
        List<Entry> moved = new ArrayList<>();
        if (!Pattern.compile("(package|import)\\s+" + API_PACKAGE + "\\s*(;|\\.\\s*[*A-Z])").matcher(code).find()) {
            Matcher declared = PACKAGE.matcher(code);
            String declaration = declared.lookingAt() ? declared.group() : "";
            for (String file : API_FILES) {
                moved.add(new Entry(read(file).replace("package " + API_PACKAGE + ";", declaration)));
            }
        }
        return moved;
    }

    private static String read(String file) throws Exception {
        return new String(Files.readAllBytes(new File(file).toPath()), StandardCharsets.UTF_8);
    }

    private static String oneLine(String text) {
        return text.trim().replaceAll("\\s*\\R\\s*", "; ").replaceAll(" +", " ");
    }

    /** An entry's text. Its file may have any name, whatever its public class is called. */
    private static class Entry extends SimpleJavaFileObject {
        private final String text;

        Entry(String text) {
            super(URI.create("entry:///EvaluatePosition.java"), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String name, Kind kind) {
            return kind == Kind.SOURCE && !name.endsWith("-info");
        }
    }

    /** Writes no class file, so that no entry can see another's classes. */
    private static class Discarding extends ForwardingJavaFileManager<JavaFileManager> {
        Discarding(JavaFileManager manager) {
            super(manager);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("discarded:///class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream();
                }
            };
        }
    }
}
