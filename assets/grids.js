// Dash's AG Grid component, set up only once a card has rows for it.
(() => {
  const app = (window.glucoscope ??= {});

  const NO_TABBING = { function: "false" }; // Tab leaves the grid, and the arrow keys move inside it
  const SETTINGS = {
    getRowId: "params.data.id",
    style: { height: "100%" },
    rowClassRules: { chosen: "params.data.isChosen", leads: "params.data.go" },
    defaultColDef: { filter: true, flex: 1, resizable: false, suppressMovable: true, cellDataType: false },
    dashGridOptions: {
      rowHeight: 34,
      headerHeight: 38,
      animateRows: false,
      tabToNextCell: NO_TABBING,
      tabToNextHeader: NO_TABBING,
      suppressContentVisibilityAuto: true, // or a grid below the screen would print blank
    },
  };

  const grids = new WeakMap();

  function render(grid, changes) {
    Object.assign(grid.props, changes);
    grid.root.render(React.createElement(dash_ag_grid.AgGrid, { ...grid.props }));
  }

  function create(place) {
    const grid = { root: ReactDOM.createRoot(place), props: { ...SETTINGS, id: `grid-${crypto.getRandomValues(new Uint32Array(1))}` } };
    grid.props.setProps = (changes) => {
      const clicked = grid.props.rowData.find((row) => row.id === changes.cellClicked?.rowId);
      if (clicked?.go) app.go(clicked.go);
      if ("scrollTo" in changes) render(grid, { scrollTo: changes.scrollTo });
    };
    grids.set(place, grid);
    return grid;
  }

  async function drawGrid(place) {
    await app.loadGrid();
    const { columns, rows, chosen } = JSON.parse(place.dataset.grid);
    const grid = grids.get(place) ?? create(place);
    const sameColumns = JSON.stringify(columns) === JSON.stringify(grid.props.columnDefs);
    render(grid, {
      columnDefs: sameColumns ? grid.props.columnDefs : columns,
      rowData: rows.map((row) => ({ ...row, isChosen: row.id === chosen })),
      scrollTo: rows.some((row) => row.id === chosen) ? { rowId: chosen, rowPosition: "middle" } : null,
    });
  }

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(".ag-cell")) return;
    event.preventDefault(); // or the same key would press the first button of a dialog that the row opens
    event.target.click();
  });

  Object.assign(app, { drawGrid, freeGrid: (place) => grids.get(place)?.root.unmount() });
})();
