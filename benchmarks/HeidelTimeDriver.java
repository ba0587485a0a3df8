// Runs HeidelTime on many documents in one JVM, for time_expressions.py.
//
// Arguments: the configuration file, the mode (NEWS or NARRATIVES), and then a text file and a date for each document.
// Output: a line of "index start end type value" for each expression, and last the seconds that the documents took.

import de.unihd.dbs.heideltime.standalone.DocumentType;
import de.unihd.dbs.heideltime.standalone.HeidelTimeStandalone;
import de.unihd.dbs.heideltime.standalone.OutputType;
import de.unihd.dbs.uima.annotator.heideltime.resources.Language;
import de.unihd.dbs.uima.types.heideltime.Timex3;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.uima.jcas.JCas;

public class HeidelTimeDriver {
    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").getHandlers()[0].setLevel(Level.WARNING); // HeidelTime logs six lines a document.
        var mode = DocumentType.valueOf(arguments[1]);
        var tagger = new HeidelTimeStandalone(Language.ENGLISH, mode, OutputType.TIMEML, arguments[0]);
        processDocument(tagger, arguments, 0); // Start-up, which is not timed.
        var output = new StringBuilder();
        long startTime = System.nanoTime();
        for (int index = 0; index < arguments.length / 2 - 1; index++) {
            output.append(processDocument(tagger, arguments, index));
        }
        System.out.println(output.append((System.nanoTime() - startTime) / 1e9));
        System.exit(0);
    }

    static String processDocument(HeidelTimeStandalone tagger, String[] arguments, int index) throws Exception {
        String text = Files.readString(Path.of(arguments[2 + 2 * index]));
        var date = new SimpleDateFormat("yyyy-MM-dd").parse(arguments[3 + 2 * index]);
        return tagger.process(text, date, cas -> formatExpressions(cas, text, index));
    }

    static String formatExpressions(JCas cas, String text, int index) {
        var lines = new StringBuilder();
        for (Object annotation : cas.getAnnotationIndex(Timex3.type)) {
            var timex = (Timex3) annotation;
            int start = text.codePointCount(0, timex.getBegin()), end = text.codePointCount(0, timex.getEnd());
            lines.append(index + "\t" + start + "\t" + end + "\t");
            lines.append(timex.getTimexType() + "\t" + timex.getTimexValue() + "\n");
        }
        return lines.toString();
    }
}
