import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef } from "preact/hooks";

interface Props {
  heading: string;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ heading, onClose, children }: Props) {
  const [id, dialog] = [useId(), useRef<HTMLDialogElement>(null)];
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={id}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div>
        <header>
          <h2 id={id}>{heading}</h2>
          <button onClick={close}>Close</button>
        </header>
        {children}
      </div>
    </dialog>
  );
}
