import { Editor } from "../editor/Editor";
import { pathsOf, problemsIn, removeFile, setFile, textIn } from "../state/edits";
import { examined } from "../state/session";
import { OpenFile } from "./OpenFile";

interface Props {
  path: string;
  /** The key that names the file, or should. */
  under?: string;
  placeholder?: string;
}

export function FileEditor({ path, under, placeholder }: Props) {
  const text = textIn(path);
  const isOptional = (under === "rules" || under === "observed") && pathsOf(under).length <= 1;
  return (
    <>
      {examined.value?.unused.includes(path) && (
        <p class="notice">
          The question does not use {path}.{" "}
          {under && <button onClick={() => setFile(path, text, under)}>Use it</button>}
        </p>
      )}
      <Editor
        label={path}
        language={under === "rules" || /\.rules\b/i.test(path) ? "rules" : "plain"}
        text={text}
        placeholder={placeholder}
        problems={problemsIn(path)}
        onChange={(typed) => (typed || !isOptional ? setFile(path, typed, under) : removeFile(path, under))}
      />
      <div class="buttons">
        <OpenFile />
        {text && <button onClick={() => removeFile(path, under)}>Delete {path}</button>}
      </div>
    </>
  );
}
