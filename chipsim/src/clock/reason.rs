//! The reasons that a probe gives for a state.

/// Why the controller entered a state, what it found there, or what it concluded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A position's first find-victim, which also tests the last move's legality.
    FirstVictim,
    /// The mover attacks the enemy king.
    KingFlag,
    /// Find-victim is made again under the mask of evasions.
    Evasions,
    /// The last victim had no aggressor left.
    NextVictim,
    /// No capture or promotion is left.
    NoCaptureLeft,
    /// A ply begins again, since its reduced search beat alpha.
    SecondVisit,
    /// The same pawn promotes to the next piece down.
    LesserPromotion,
    /// The move has been tried out of turn.
    AlreadyTried,
    /// The move left its own king attacked.
    Illegal,
    /// The mover has no legal move, and is in check.
    Mate,
    /// The mover has no legal move, and is not in check.
    Stalemate,
    /// The evaluation ends the capture search.
    StandsPat,
    /// The evaluation is below beta, so the captures are tried.
    SeeksCaptures,
    /// The score reaches beta.
    CutsOff,
    /// The score lies inside the window.
    RaisesAlpha,
    /// The score is not above alpha.
    NoBetter,
    /// The move is the job's hint, or the transposition table's move.
    Hint,
    /// The move is a killer, or becomes one.
    Killer,
    /// The capture loses its exchange, so it waits until after the quiet moves.
    PutOff,
    /// The move is a capture that was put off.
    LosingCapture,
    /// The recalled move cannot be played here.
    Unplayable,
    /// The move's history rises.
    Rewarded,
    /// The move's history falls.
    Punished,
    /// The history's priorities are copied to the stack.
    Priorities,
    /// The mover passes.
    Pass,
    /// The score is that of a pass.
    AfterPass,
    /// The score is that of a reduced search.
    AfterReduction,
    /// The evaluation is compared with beta and a margin.
    BetaMargin,
    /// The most that a capture can gain is compared with alpha.
    CaptureMargin,
    /// A quiet move's prospects and number are compared with their limits.
    QuietMargin,
    /// A static exchange begins.
    ExchangeTest,
    /// The enemy king radiates, to find the quiet checks.
    QuietChecks,
    /// The move, or the whole node, is not searched.
    Pruned,
    /// The move is searched less deeply.
    Reduced,
    /// A check is searched a ply deeper.
    CheckExtension,
    /// A recapture is tested for its extension.
    RecaptureTest,
    /// The recapture is searched a ply deeper.
    Extended,
    /// The transposition table holds the position.
    TableHit,
    /// The table's entry settles the node.
    TableCutoff,
    /// The table's score is compared with the evaluation, to find the better guess.
    TableEstimate,
}
